// Compiler settings for every unit, whatever the program's own are.
{$IFDEF FPC}
  {$MODE DELPHI}
{$ELSE}
  {$IF CompilerVersion < 34}
    {$MESSAGE FATAL 'clvec needs Delphi 10.4 or later'}
  {$ENDIF}
{$ENDIF}
{$BOOLEVAL OFF}
{$RANGECHECKS OFF} // an empty array has no item 0, but its address is taken
{$TYPEDADDRESS OFF}
