program App;

uses
  clMtxVec, clMtxExpr;

var
  x: clVector;
begin
  x.CopyFromArray(TSingleArray.Create(4, 5, 6));
  WriteLn('max(ceil(1000 / 2^x)) = ', Max(Ceil(1000 / Exp2(x))):0:0);
end.
