/// Frees an object after clMtxVec has finalized, if the program lists this unit before that one.
unit LateOwner;

interface

var
  Owned: TObject;

implementation

initialization

finalization
  Owned.Free;

end.
