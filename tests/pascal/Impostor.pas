/// A library with nothing but a version.
library Impostor;

function Clv_Version: PAnsiChar; cdecl;
begin
  Result := {$IFDEF OLD}'0.0.9'{$ELSE}'10.0.0'{$ENDIF};
end;

exports
  Clv_Version;

end.
