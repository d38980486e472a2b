/// The Maxwell distribution of speeds, from expressions on a million points. Its peak is at
/// sqrt(2), and its mean is 2 sqrt(2 / pi).
program Maxwell;

{$IFDEF FPC}{$MODE DELPHI}{$ENDIF}
{$IFDEF MSWINDOWS}{$APPTYPE CONSOLE}{$ENDIF}

uses
  clMtxVec, clMtxExpr;

const
  Points = 1000000;
  Step = 10 / Points;

var
  Speed, Density: clVector;
  Peak: Double;
  Position: Integer;

begin
  WriteLn('on ', GetCurrentCLDevice.Name);
  Speed := Ramp(Points, 0, Step);
  Density := Sqrt(2 / Pi) * Sqr(Speed) * Exp(-0.5 * Sqr(Speed));

  Density.Max(Peak, Position);
  WriteLn('most likely speed ', Position * Step:0:2);        // prints: most likely speed 1.41
  WriteLn('mean speed ', DotProd(Speed, Density) * Step:0:3); // prints: mean speed 1.596
  WriteLn('kernels launched: ', clSettings.Counter('launches'));
end.
