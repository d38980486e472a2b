/// Every operator and free function. The expected values are from Python's math and cmath.
unit TestExpressions;

interface

procedure RunAll;

implementation

uses
  Math, Checks, clMtxVec, clMtxExpr;

procedure OfVectors;
var
  A, B: clVector;
  Plain: TOpenCLMtxVec;
  Z: TCplx;

  function All(const Value: TCplx): clVector;
  begin
    Result.Size(2, False);
    if Value.Im = 0 then Result.SetVal(Value.Re) else Result.SetVal(Value);
  end;

begin
  {$I Expressions.inc}
  {$I ArrayExpressions.inc}
end;

procedure OfMatrices;
var
  A, B: clMatrix;
  Plain: TOpenCLMtxVec;
  Z: TCplx;

  function All(const Value: TCplx): clMatrix;
  begin
    Result.Size(2, 1, clFloat);
    if Value.Im = 0 then Result.SetVal(Value.Re) else Result.SetVal(Value);
  end;

begin
  {$I Expressions.inc}
  {$I ArrayExpressions.inc}
end;

procedure OfValues;
var
  A, B: clValue;
  Plain: TOpenCLValue;
  Z: TCplx;

  function All(const Value: TCplx): clValue;
  begin
    if Value.Im = 0 then Result.Copy(Value.Re) else Result.Copy(Value);
  end;

begin
  {$I Expressions.inc}
end;

procedure MatrixWithVector;
var
  M: clMatrix;
  V: clVector;
begin
  M.SetIt(2, 1, False, [6, 6]);
  V.SetIt(False, [4, 4]);
  ExpectAll(M + V, 10, 'M + V');
  ExpectAll(V + M, 10, 'V + M');
  ExpectAll(M - V, 2, 'M - V');
  ExpectAll(V - M, -2, 'V - M');
  ExpectAll(M * V, 24, 'M * V');
  ExpectAll(V * M, 24, 'V * M');
  ExpectAll(M / V, 1.5, 'M / V');
  M := V / M;
  ExpectAll(M, 2 / 3, 'V / M');
end;

procedure Sequences;
var
  X, Z: clVector;
  M: clMatrix;
begin
  X.SetIt(False, [1, 2, 4, 8]);
  Z.SetIt(True, [1, 2, 3, 4]);
  M.SetIt(2, 2, False, [1, 2, 4, 8]);
  ExpectReal(Ramp(3), [0, 1, 2], 'Ramp');
  ExpectReal(Ramp(3, 5, -2), [5, 3, 1], 'Ramp with a step');
  Expect(Ramp(3, clDouble).FloatPrecision = clDouble, 'Ramp in double precision');
  ExpectReal(Difference(X), [1, 2, 4], 'Difference');
  ExpectReal(Difference(X, 2), [3, 6], 'Difference with a lag');
  ExpectReal(Reverse(X), [8, 4, 2, 1], 'Reverse');
  ExpectReal(Rotate(X, 1), [8, 1, 2, 4], 'Rotate');
  ExpectReal(Shift(X, 1), [1, 1, 2, 4], 'Shift');
  ExpectReal(Norm(Z), [5, 25], 'Norm');
  ExpectReal(DownSample(X, 2), [1, 4], 'DownSample');
  ExpectReal(DownSample(M, 2, 1), [2, 8], 'DownSample of a matrix');
  ExpectReal(UpSample(M, 2, 1), [0, 1, 0, 2, 0, 4, 0, 8], 'UpSample');
  ExpectReal(Select(M, 1, 2), [2, 4], 'Select');
  ExpectReal(Select(X, 1, 2, 3), [2, 8], 'Select with a step');
end;

procedure Reductions;
var
  X, Z: clVector;
  M: clMatrix;
begin
  X.SetIt(False, [1, -5, 4, 2]);
  Z.SetIt(True, [1, 2, 3, 4]);
  M.SetIt(2, 1, False, [3, 4]);
  Expect(Max(X), 4, 'Max');
  Expect(Min(X), -5, 'Min');
  Expect(Sum(X), 2, 'Sum');
  Expect(Sum(M * M), 25, 'Sum of a matrix');
  Expect(Mean(X), 0.5, 'Mean');
  Expect(Product(X), -40, 'Product');
  Expect(NormC(X), 5, 'NormC');
  Expect(NormL1(X), 12, 'NormL1');
  Expect(NormL2(X), 6.782329983, 'NormL2');
  Expect(RMS(X), 3.391164992, 'RMS');
  Expect(StdDev(X), 3.872983346, 'StdDev');
  Expect(SumOfSquares(Z), 30, 'SumOfSquares');
  Expect(DotProd(X, M), -17, 'DotProd');
  Expect(Maxc(Z), Cplx(3, 4), 'Maxc');
  Expect(Minc(Z), Cplx(1, 2), 'Minc');
  Expect(Sumc(Z), Cplx(4, 6), 'Sumc');
  Expect(Meanc(Z), Cplx(2, 3), 'Meanc');
  Expect(Productc(Z), Cplx(-5, 10), 'Productc');
  Expect(DotProdc(Z, Z), Cplx(-10, 28), 'DotProdc');
  Expect(DotProdc(Z, Reverse(Z) * Cplx(0, 1), True), Cplx(0, -22), 'DotProdc, conjugated');
end;

procedure ScalarsBesideThem;
var
  X: Double;
begin
  X := -2.25;
  Expect(Abs(X) + Sqr(X) + Round(X) + Trunc(X) + Frac(X) + Sqrt(-X), 4.5625, 'System');
  Expect(Max(X, 1.0) + Ceil(X) + Power(X, 2) + Sign(X), 3.0625, 'Math');
end;

procedure RunAll;
begin
  // The binding does the same on every device, and this one compiles no kernels.
  FindDevice('cpu').CommandQueue[0].MarkThread;
  Run('expressions of vectors', OfVectors);
  Run('expressions of matrices', OfMatrices);
  Run('expressions of values', OfValues);
  Run('a matrix with a vector', MatrixWithVector);
  Run('functions of sequences', Sequences);
  Run('reductions', Reductions);
  Run('scalar functions of the same names', ScalarsBesideThem);
  GetCurrentCommandQueue.UnmarkThread;
end;

end.
