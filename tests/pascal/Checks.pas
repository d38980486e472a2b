/// Assertions, and the running of tests.
unit Checks;

interface

uses
  SysUtils, clMtxVec;

/// Runs a test, which fails if it raises or leaves an object alive.
procedure Run(const Name: string; Test: TProcedure);
/// Prints the totals and sets the exit code.
procedure Report;

procedure Expect(Condition: Boolean; const What: string); overload;
procedure Expect(const Actual, Expected, What: string); overload;
procedure Expect(Actual, Expected: Double; const What: string); overload;
procedure Expect(const Actual, Expected: TCplx; const What: string); overload;
procedure ExpectArray(const Actual: TDoubleArray; const Expected: array of Double;
  const What: string);
procedure ExpectReal(Actual: TOpenCLMtxVec; const Expected: array of Double; const What: string);
procedure ExpectComplex(Actual: TOpenCLMtxVec; const Pairs: array of Double; const What: string);
/// Expects a value, a vector of two or a 2 x 1 matrix to hold Expected throughout.
procedure ExpectAll(Actual: TOpenCLBase; const Expected: TCplx; const What: string);

/// Ends a try block whose statements must raise. Its except block calls ExpectRaised.
procedure MustHaveRaised;
procedure ExpectRaised(Kind: ExceptClass; const PartOfMessage: string);

/// Whether CLVEC_DEVICE asks for an OpenCL device.
function OpenCLExpected: Boolean;

implementation

uses
  Math;

var
  Passed, Failed: Integer;
  TestHasFailed: Boolean;

procedure Expect(Condition: Boolean; const What: string);
begin
  if Condition then
    Exit;
  WriteLn('  wrong: ', What);
  TestHasFailed := True;
end;

procedure Run(const Name: string; Test: TProcedure);
begin
  TestHasFailed := False;
  try
    // Launch counts must not depend on how long the compiler took so far.
    clSettings.Fusion := clFusionAlways;
    Test();
    Expect(clSettings.Counter('live_objects'), 0, 'live objects');
  except
    on E: Exception do
      Expect(False, E.ClassName + ': ' + E.Message);
  end;
  if TestHasFailed then
    WriteLn('FAILED: ', Name);
  Inc(Failed, Ord(TestHasFailed));
  Inc(Passed, Ord(not TestHasFailed));
end;

procedure Report;
begin
  WriteLn(Passed, ' passed, ', Failed, ' failed');
  ExitCode := Ord(Failed > 0);
end;

procedure Expect(const Actual, Expected, What: string);
begin
  Expect(Actual = Expected, Format('%s is "%s", not "%s"', [What, Actual, Expected]));
end;

/// Whole numbers must be exact. Others get 16 ulp of single precision, or as much of 1.
procedure Expect(Actual, Expected: Double; const What: string);
var
  Right: Boolean;
begin
  if IsNan(Actual) or IsNan(Expected) then
    Right := IsNan(Actual) and IsNan(Expected)
  else if IsInfinite(Expected) or (Frac(Expected) = 0) then
    Right := Actual = Expected
  else
    Right := Abs(Actual - Expected) <= 2e-6 * Max(Abs(Expected), 1.0);
  Expect(Right, Format('%s is %g, not %g', [What, Actual, Expected]));
end;

procedure Expect(const Actual, Expected: TCplx; const What: string);
begin
  Expect(Actual.Re, Expected.Re, What + '.Re');
  Expect(Actual.Im, Expected.Im, What + '.Im');
end;

procedure ExpectArray(const Actual: TDoubleArray; const Expected: array of Double;
  const What: string);
var
  I: Integer;
begin
  Expect(Length(Actual), Length(Expected), What + ': the count of numbers');
  for I := 0 to Min(High(Actual), High(Expected)) do
    Expect(Actual[I], Expected[I], Format('%s[%d]', [What, I]));
end;

function Numbers(Source: TOpenCLMtxVec): TDoubleArray;
begin
  Result := nil;
  Source.CopyToArray(Result);
end;

procedure ExpectReal(Actual: TOpenCLMtxVec; const Expected: array of Double; const What: string);
begin
  Expect(not Actual.Complex, What + ' is complex');
  ExpectArray(Numbers(Actual), Expected, What);
end;

procedure ExpectComplex(Actual: TOpenCLMtxVec; const Pairs: array of Double; const What: string);
begin
  Expect(Actual.Complex, What + ' is real');
  ExpectArray(Numbers(Actual), Pairs, What);
end;

procedure ExpectAll(Actual: TOpenCLBase; const Expected: TCplx; const What: string);
var
  Name: string;
begin
  Name := Actual.ClassName + ' ' + What;
  if Actual is TOpenCLValue then
    Expect(TOpenCLValue(Actual).Copyc, Expected, Name)
  else if Actual.Complex then
    with Expected do
      ExpectComplex(TOpenCLMtxVec(Actual), [Re, Im, Re, Im], Name)
  else
    with Expected do
      ExpectReal(TOpenCLMtxVec(Actual), [Re, Re], Name);
  Expect(Actual.Complex or (Expected.Im = 0), Name + ' is real');
  if Actual is TOpenCLMatrix then
    Expect(TOpenCLMatrix(Actual).Rows, 2, Name + ': Rows');
end;

procedure MustHaveRaised;
begin
  raise EAssertionFailed.Create('no exception');
end;

procedure ExpectRaised(Kind: ExceptClass; const PartOfMessage: string);
var
  E: Exception;
begin
  E := ExceptObject as Exception;
  Expect((E.ClassType = Kind) and ((PartOfMessage = '') or (Pos(PartOfMessage, E.Message) > 0)),
    Format('%s "%s", not %s with "%s"', [E.ClassName, E.Message, Kind.ClassName, PartOfMessage]));
end;

function OpenCLExpected: Boolean;
var
  Selector: string;
begin
  Selector := GetEnvironmentVariable('CLVEC_DEVICE');
  Result := (Selector <> '') and (Selector <> 'cpu');
end;

end.
