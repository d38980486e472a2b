// Compiler settings for every unit, whatever the program's own are.
{$IFDEF FPC}
  {$MODE DELPHI}
  {$INLINE ON} // without it, the arguments of F(x + 1, x + 2) would share a temporary
  {$IF FPC_FULLVERSION > 30202}
    {$WARNING clvec relies on how Free Pascal 3.2.2 keeps temporaries: run its Pascal tests}
  {$ENDIF}
{$ELSE}
  {$LEGACYIFEND OFF}
  {$IF CompilerVersion < 34}
    {$MESSAGE FATAL 'clvec needs Delphi 10.4 or later'}
  {$ENDIF}
{$ENDIF}
{$BOOLEVAL OFF}
{$RANGECHECKS OFF} // an empty array has no item 0, but its address is taken
{$TYPEDADDRESS OFF}
