/// An FM receiver for blocks of 16-bit IQ samples, as a software radio delivers them. The station
/// sends a tone, so the audio can be compared with what was sent.
program FmRadio;

{$IFDEF FPC}{$MODE DELPHI}{$ENDIF}
{$IFDEF MSWINDOWS}{$APPTYPE CONSOLE}{$ENDIF}

uses
  clMtxVec, clMtxExpr;

const
  RadioRate = 960000;
  ChannelRate = 240000;
  AudioRate = 48000;
  ChannelLength = 63;
  AudioLength = 101;
  Deviation = 75000;
  Tone = 1000;
  Level = 0.5;
  Blocks = 20;
  /// Any length will do: each filter's state carries the samples that are left over.
  BlockLength = 48001;

/// Stands in for the radio: our station, and a stronger carrier 300 kHz above it.
function Receive(Block: Integer): TSmallIntArray;
var
  k: Integer;
  Time, Ours, Other: Double;
begin
  Result := nil;
  SetLength(Result, 2 * BlockLength);
  for k := 0 to BlockLength - 1 do
  begin
    Time := (Block * BlockLength + k) / RadioRate;
    Ours := Level * Deviation / Tone * Sin(TWOPI * Tone * Time);
    Other := TWOPI * 300000 * Time;
    Result[2 * k] := Round(8000 * Cos(Ours) + 20000 * Cos(Other));
    Result[2 * k + 1] := Round(8000 * Sin(Ours) + 20000 * Sin(Other));
  end;
end;

/// A sinc under a Blackman window. Cutoff is a fraction of the sample rate.
function LowPass(Count: Integer; Cutoff: Double): clVector;
var
  k: Integer;
  Lag: Double;
  Taps: TDoubleArray;
begin
  Taps := nil;
  SetLength(Taps, Count);
  for k := 0 to Count - 1 do
  begin
    Lag := k - (Count - 1) / 2;
    if Lag = 0 then
      Taps[k] := 2 * Cutoff
    else
      Taps[k] := Sin(TWOPI * Cutoff * Lag) / (Pi * Lag)
        * (0.42 + 0.5 * Cos(TWOPI * Lag / Count) + 0.08 * Cos(2 * TWOPI * Lag / Count));
  end;
  Result := clVector(Taps);
end;

var
  ChannelTaps, DelayTaps, AudioTaps: clVector;
  ChannelState, DelayState, AudioState: clVector;
  Radio, Channel, Previous, Frequency, Audio: clVector;
  Samples: TSingleArray;
  Block, k, Played: Integer;
  Delay, Error, Worst: Double;

begin
  ChannelTaps := LowPass(ChannelLength, 110000 / RadioRate);
  AudioTaps := LowPass(AudioLength, 15000 / ChannelRate);
  DelayTaps.CopyFromArray(TSingleArray.Create(0, 1));
  // An empty state starts a stream.
  ChannelState.Length := 0;
  DelayState.Length := 0;
  AudioState.Length := 0;

  // Each filter delays by half its length, and the phase difference by half a sample.
  Delay := (ChannelLength - 1) / 2 / RadioRate + AudioLength / 2 / ChannelRate;
  Samples := nil;
  Played := 0;
  Worst := 0;

  for Block := 0 to Blocks - 1 do
  begin
    Radio.CopyCplxFromArray(Receive(Block));
    Channel.FIRFilter(Radio, ChannelTaps, ChannelState, RadioRate div ChannelRate);
    // The frequency is the change of phase from one sample to the next.
    Previous.FIRFilter(Channel, DelayTaps, DelayState);
    Frequency := PhaseSpectrum(ConjMul(Channel, Previous)) * (ChannelRate / (TWOPI * Deviation));
    Audio.FIRFilter(Frequency, AudioTaps, AudioState, ChannelRate div AudioRate);
    Audio.CopyToArray(Samples);

    for k := 0 to High(Samples) do
    begin
      Error := Abs(Samples[k] - Level * Cos(TWOPI * Tone * (Played / AudioRate - Delay)));
      // Until then the filters are still filling.
      if (Played / AudioRate > 2 * Delay) and not (Error <= Worst) then
        Worst := Error;
      Inc(Played);
    end;
  end;

  WriteLn(Played, ' audio samples');            // prints: 48001 audio samples
  WriteLn('greatest error ', Worst:0:3);        // prints: greatest error 0.000
end.
