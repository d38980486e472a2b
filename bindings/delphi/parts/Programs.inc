// Part of clMtxVec: the caller's own programs and kernels.

/// Appends UTF-8 text without its byte order mark, and a line end so that more can follow.
procedure AddText(var Source: RawByteString; const Text: RawByteString);
const
  Mark: array[0..2] of Byte = ($EF, $BB, $BF);
var
  Start, Skip: Integer;
begin
  Skip := 0;
  if (Length(Text) >= SizeOf(Mark)) and CompareMem(Pointer(Text), @Mark, SizeOf(Mark)) then
    Skip := SizeOf(Mark);
  // As bytes: the operator + would convert them to the system's code page.
  Start := Length(Source);
  SetLength(Source, Start + Length(Text) - Skip + 1);
  Move(PAnsiChar(Text)[Skip], Source[Start + 1], Length(Text) - Skip);
  Source[Length(Source)] := #10;
end;

/// Appends the text of a stream, and frees the stream.
procedure AddStream(var Source: RawByteString; Stream: TStream);
var
  Text: RawByteString;
begin
  try
    Text := '';
    SetLength(Text, Stream.Size);
    Stream.ReadBuffer(Pointer(Text)^, Length(Text));
  finally
    Stream.Free;
  end;
  AddText(Source, Text);
end;

procedure TOpenCLProgram.Build(const Source: RawByteString; const BuildOptions: string;
  Rebuild: Boolean);
var
  Built: TClvHandle;
  Text: PAnsiChar;
  Count: Int64;
  I: Integer;
  Kernel: TOpenCLKernel;
begin
  if Length(PAnsiChar(Source)) < Length(Source) then
    raise EMtxVecInvalidArgument.Create('LoadProgram: the source has a zero byte; is it UTF-8?');
  try
    Check(Clv_BuildProgram(FDevice.Handle, PAnsiChar(Source), PAnsiChar(ToUtf8(BuildOptions)),
      Flag(Rebuild), @Built));
  except
    on E: EMtxVecException do
    begin
      FBuildLog := E.Message;
      raise;
    end;
  end;
  Unload;
  FHandle := Built;
  Check(Clv_GetProgramLog(FHandle, @Text));
  FBuildLog := FromUtf8(Text);
  Check(Clv_GetKernelCount(FHandle, @Count));
  for I := 0 to Integer(Count) - 1 do
  begin
    Kernel := TOpenCLKernel.Create;
    Kernel.FProgram := Self;
    FDevice.Kernels.FItems.Add(Kernel);
    Check(Clv_GetKernelAt(FHandle, I, @Kernel.FHandle));
    Check(Clv_GetKernelName(Kernel.FHandle, @Text));
    Kernel.FName := FromUtf8(Text);
  end;
end;

procedure TOpenCLProgram.Unload;
var
  I: Integer;
begin
  if FHandle <> 0 then
    Check(Clv_FreeProgram(FHandle));
  FHandle := 0;
  for I := FDevice.Kernels.Count - 1 downto 0 do
    if FDevice.Kernels[I].FProgram = Self then
      FDevice.Kernels.FreeItem(I);
end;

procedure TOpenCLProgram.LoadProgram(const aBinFileName: string; SourceCode, SourceHeader: TStrings;
  const BuildOptions: string; RebuildAlways: Boolean);
begin
  if SourceCode = nil then
    raise EMtxVecInvalidArgument.Create('LoadProgram: SourceCode is nil');
  if SourceHeader = nil then
    LoadProgram(aBinFileName, SourceCode.Text, '', BuildOptions, RebuildAlways)
  else
    LoadProgram(aBinFileName, SourceCode.Text, SourceHeader.Text, BuildOptions, RebuildAlways);
end;

procedure TOpenCLProgram.LoadProgram(const aBinFileName, SourceCode, SourceHeader,
  BuildOptions: string; RebuildAlways: Boolean);
var
  Source: RawByteString;
begin
  Source := '';
  // Without a header, the compiler's line numbers are those of SourceCode.
  if SourceHeader <> '' then
    AddText(Source, ToUtf8(SourceHeader));
  AddText(Source, ToUtf8(SourceCode));
  Build(Source, BuildOptions, RebuildAlways);
end;

procedure TOpenCLProgram.LoadProgram(const aBinFileName: string; FileNames: TStrings;
  const BuildOptions: string; RebuildAlways: Boolean);
var
  Source: RawByteString;
  FileName: string;
begin
  if FileNames = nil then
    raise EMtxVecInvalidArgument.Create('LoadProgram: FileNames is nil');
  Source := '';
  for FileName in FileNames do
    AddStream(Source, TFileStream.Create(FileName, fmOpenRead or fmShareDenyWrite));
  Build(Source, BuildOptions, RebuildAlways);
end;

procedure TOpenCLProgram.LoadProgram(const aBinFileName, ResourceName, BuildOptions: string;
  RebuildAlways: Boolean);
const
  RcData = PChar(10);
var
  Module: {$IFDEF FPC}TFPResourceHMODULE{$ELSE}HINST{$ENDIF};
  Source: RawByteString;
begin
  // In a runtime package, HInstance is the package and not the program.
  Module := HInstance;
  {$IFNDEF FPC}
  if ModuleIsPackage then
    Module := MainInstance;
  {$ENDIF}
  Source := '';
  AddStream(Source, TResourceStream.Create(Module, ResourceName, RcData));
  Build(Source, BuildOptions, RebuildAlways);
end;

function TOpenCLProgram.BinaryFileName(const aName: string): string;
begin
  Result := FDevice.DevicePlatform.BinaryPath;
  if Result <> '' then
    Result := IncludeTrailingPathDelimiter(Result);
  Result := Result + aName;
end;

function TOpenCLProgramList.GetItem(Index: Integer): TOpenCLProgram;
begin
  Result := TOpenCLProgram(Item(Index));
end;

function TOpenCLProgramList.Add: TOpenCLProgram;
begin
  Result := TOpenCLProgram.Create;
  Result.FDevice := FDevice;
  FItems.Add(Result);
end;

procedure TOpenCLProgramList.Delete(Index: Integer);
begin
  if Index = 0 then
    raise EMtxVecInvalidArgument.Create('Delete: program 0 stands for the library''s own kernels');
  Items[Index].Unload;
  FreeItem(Index);
end;

function TOpenCLKernelList.GetItem(Index: Integer): TOpenCLKernel;
begin
  Result := TOpenCLKernel(Item(Index));
end;

function TOpenCLKernelList.Find(const aName: string; out Idx: Integer): Boolean;
begin
  Idx := Count - 1;
  while (Idx >= 0) and (Items[Idx].Name <> aName) do
    Dec(Idx);
  Result := Idx >= 0;
end;

function TOpenCLKernelList.Locate(const aName: string): TOpenCLKernel;
var
  Index: Integer;
begin
  if not Find(aName, Index) then
    raise EMtxVecException.CreateFmt('Locate: none of the %d kernels is called %s', [Count, aName]);
  Result := Items[Index];
end;

procedure TOpenCLKernel.SetArgBuffer(argIndex: Integer; Value: TOpenCLBuffer);
begin
  Check(Clv_SetArgBuffer(FHandle, argIndex, Value));
end;

procedure TOpenCLKernel.SetArgBytes(argIndex: Integer; const Value; Size: Integer);
begin
  Check(Clv_SetArgBytes(FHandle, argIndex, @Value, Size));
end;

procedure TOpenCLKernel.SetArgByte(argIndex: Integer; Value: Byte);
begin
  SetArgBytes(argIndex, Value, SizeOf(Value));
end;

procedure TOpenCLKernel.SetArgSmallInt(argIndex: Integer; Value: SmallInt);
begin
  SetArgBytes(argIndex, Value, SizeOf(Value));
end;

procedure TOpenCLKernel.SetArgInt32(argIndex, Value: Integer);
begin
  SetArgBytes(argIndex, Value, SizeOf(Value));
end;

procedure TOpenCLKernel.SetArgInt64(argIndex: Integer; Value: Int64);
begin
  SetArgBytes(argIndex, Value, SizeOf(Value));
end;

procedure TOpenCLKernel.SetArgSample(argIndex: Integer; Value: Double;
  Precision: TclFloatPrecision);
begin
  Check(Clv_SetArgReal(FHandle, argIndex, Value, Ord(Precision)));
end;

procedure TOpenCLKernel.SetArgSingle(argIndex: Integer; Value: Double);
begin
  SetArgSample(argIndex, Value, clFloat);
end;

procedure TOpenCLKernel.SetArgDouble(argIndex: Integer; Value: Double);
begin
  SetArgSample(argIndex, Value, clDouble);
end;

procedure TOpenCLKernel.SetArgLocalMem(argIndex: Integer; CmdQueue: TOpenCLCommandQueue);
begin
  CheckQueue(CmdQueue);
  Check(Clv_SetArgLocal(FHandle, argIndex, CmdQueue.LocalMemorySize));
end;

procedure TOpenCLKernel.SetArgLocalMem(argIndex: Integer; CmdQueue: TOpenCLCommandQueue;
  SamplesLength, aElemSize: Integer);
begin
  CheckQueue(CmdQueue);
  Check(Clv_SetArgLocal(FHandle, argIndex, Int64(SamplesLength) * aElemSize));
end;

procedure TOpenCLKernel.ResetArgs;
begin
  Check(Clv_ResetArgs(FHandle));
end;

procedure TOpenCLKernel.CheckQueue(cmdQueue: TOpenCLCommandQueue);
begin
  if (cmdQueue = nil) or (cmdQueue.Device <> FProgram.Device) then
    raise EMtxVecInvalidArgument.CreateFmt('%s needs a queue of %s', [Name, FProgram.Device.Name]);
end;

function TOpenCLKernel.WorkItems(WorkSize: Int64; CPUAdjust: Boolean): Int64;
begin
  Result := WorkSize;
  if CPUAdjust and (WorkSize > 0) and FProgram.Device.IsCpuType then
    Result := (WorkSize - 1) div OPENCL_BLOCKLEN + 1;
end;

procedure TOpenCLKernel.Enqueue(cmdQueue: TOpenCLCommandQueue; WorkSize: Int64; CPUAdjust: Boolean);
begin
  Enqueue(cmdQueue, [], [WorkItems(WorkSize, CPUAdjust)], []);
end;

procedure TOpenCLKernel.Enqueue(cmdQueue: TOpenCLCommandQueue; WorkSize, LocalSize: Int64;
  CPUAdjust: Boolean);
begin
  Enqueue(cmdQueue, [], [WorkItems(WorkSize, CPUAdjust)], [LocalSize]);
end;

procedure TOpenCLKernel.Enqueue(cmdQueue: TOpenCLCommandQueue;
  const Offsets, WorkSizes, LocalSizes: array of Int64);

  function Optional(const Numbers: array of Int64; const What: string): PInt64;
  begin
    if Length(Numbers) = 0 then
      Exit(nil);
    if Length(Numbers) <> Length(WorkSizes) then
      raise EMtxVecInvalidArgument.CreateFmt('Enqueue: %d %s for %d WorkSizes',
        [Length(Numbers), What, Length(WorkSizes)]);
    Result := @Numbers[0];
  end;

begin
  CheckQueue(cmdQueue);
  Check(Clv_EnqueueKernel(FHandle, Length(WorkSizes), Optional(Offsets, 'Offsets'), @WorkSizes[0],
    Optional(LocalSizes, 'LocalSizes')));
end;
