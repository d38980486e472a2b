/// Statistics for each channel of a recording that has a row per sample. The channels are sine
/// waves, so each has its level as its mean, and its amplitude / sqrt(2) as its standard deviation.
/// A sine is more than one standard deviation from its mean for half of the time.
program Sensors;

{$IFDEF FPC}{$MODE DELPHI}{$ENDIF}
{$IFDEF MSWINDOWS}{$APPTYPE CONSOLE}{$ENDIF}

uses
  clMtxVec, clMtxExpr;

const
  Samples = 100000;
  Period = 1000;

/// Stands in for Readings.CopyFromArray(Samples, Channels, Data).
function Recording: clMatrix;
var
  Levels, Amplitudes, Wave: clVector;
begin
  Levels.CopyFromArray(TSingleArray.Create(20, 1013, -5));
  Amplitudes.CopyFromArray(TSingleArray.Create(2, 10, 0.5));
  Wave := Sin(Ramp(Samples, Pi / Period, 2 * Pi / Period));
  Result := BroadcastRow(Amplitudes, Samples) * BroadcastCol(Wave, Levels.Length) +
    BroadcastRow(Levels, Samples);
end;

procedure Show(const Name: string; const PerChannel: clVector);
begin
  WriteLn(Name, ': ', PerChannel[0]:0:2, ' ', PerChannel[1]:0:2, ' ', PerChannel[2]:0:2);
end;

var
  Readings, Scores: clMatrix;
  Means, Spreads: clVector;

begin
  Readings := Recording;
  Means := MeanCols(Readings);
  Spreads := StdDevCols(Readings);
  Scores := (Readings - BroadcastRow(Means, Samples)) / BroadcastRow(Spreads, Samples);

  Show('mean', Means);                                // prints: mean: 20.00 1013.00 -5.00
  Show('spread', Spreads);                            // prints: spread: 1.41 7.07 0.35
  Show('least', MinCols(Readings));                   // prints: least: 18.00 1003.00 -5.50
  Show('greatest', MaxCols(Readings));                // prints: greatest: 22.00 1023.00 -4.50
  Show('far out', MeanCols(Greater(Abs(Scores), 1))); // prints: far out: 0.50 0.50 0.50
end.
