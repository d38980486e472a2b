/// Prints the library's version, or why the library cannot be used.
program Loader;

uses
  clMtxVec, clMtxExpr;

var
  // A record that is never used must not need the library.
  Unused: clVector;

begin
  try
    WriteLn('loaded ', clSettings.Version);
  except
    on E: EMtxVecException do
      WriteLn(E.Message);
  end;
end.
