// Part of clMtxVec: devices.

var
  /// The devices used so far. Listing all would load drivers that a program may never need.
  KnownDevices: TOpenCLList;

function NewDevice(Handle: TClvHandle): TOpenCLDevice;
begin
  Result := TOpenCLDevice.Create;
  Result.FHandle := Handle;
  Result.FCache := TOpenCLCache.Create;
  Result.FCache.FDevice := Result;
  Result.FKernels := TOpenCLKernelList.Create;
  Result.FPrograms := TOpenCLProgramList.Create;
  Result.FPrograms.FDevice := Result;
  Result.FPrograms.Add;
  Result.FCommandQueue := TOpenCLCommandQueueList.Create;
  Result.FCommandQueue.FDevice := Result;
  Result.FCommandQueue.Add;
end;

/// The one object for a device's handle.
function DeviceOf(Handle: TClvHandle): TOpenCLDevice;
var
  I: Integer;
begin
  Lock.Enter;
  try
    for I := 0 to KnownDevices.Count - 1 do
      if TOpenCLDevice(KnownDevices.Item(I)).Handle = Handle then
        Exit(TOpenCLDevice(KnownDevices.Item(I)));
    Result := NewDevice(Handle);
    KnownDevices.FItems.Add(Result);
  finally
    Lock.Leave;
  end;
end;

function FindDevice(const Selector: string): TOpenCLDevice;
var
  Handle: TClvHandle;
begin
  NeedLibrary;
  Check(Clv_FindDevice(PAnsiChar(ToUtf8(Selector)), @Handle));
  Result := DeviceOf(Handle);
end;

destructor TOpenCLDevice.Destroy;
begin
  // This runs at exit, when the driver may be gone, so the library keeps the programs.
  FCommandQueue.Free;
  FKernels.Free;
  FPrograms.Free;
  FCache.Free;
  inherited;
end;

/// The device that does this one's work.
function TOpenCLDevice.Worker: TOpenCLDevice;
begin
  if NativeCPU then
    Result := FindDevice('cpu')
  else
    Result := Self;
end;

function TOpenCLDevice.QueryText(const Key: string): string;
var
  Text: PAnsiChar;
begin
  Check(Clv_GetDeviceText(FHandle, PAnsiChar(ToUtf8(Key)), @Text));
  Result := FromUtf8(Text);
end;

function TOpenCLDevice.QueryNumber(const Key: string): Int64;
begin
  Check(Clv_GetDeviceNumber(FHandle, PAnsiChar(ToUtf8(Key)), @Result));
end;

function TOpenCLDevice.Name: string;
begin
  Result := QueryText('name');
end;

function TOpenCLDevice.Vendor: string;
begin
  Result := QueryText('vendor');
end;

function TOpenCLDevice.Version: string;
begin
  Result := QueryText('version');
end;

function TOpenCLDevice.DriverVersion: string;
begin
  Result := QueryText('driver_version');
end;

function TOpenCLDevice.Profile: string;
begin
  Result := QueryText('profile');
end;

function TOpenCLDevice.Extensions: string;
begin
  Result := QueryText('extensions');
end;

function TOpenCLDevice.DevicePlatform: TOpenCLPlatform;
begin
  Result := clPlatform[PlatformIndex];
end;

function TOpenCLDevice.PlatformIndex: Integer;
begin
  Result := QueryNumber('platform_index');
end;

function TOpenCLDevice.DeviceIndex: Integer;
begin
  Result := QueryNumber('device_index');
end;

function TOpenCLDevice.DeviceID: Pointer;
begin
  Result := Pointer(NativeUInt(QueryNumber('device_id')));
end;

function TOpenCLDevice.IsCpuType: Boolean;
begin
  Result := QueryNumber('is_cpu') <> 0;
end;

function TOpenCLDevice.IsGpuType: Boolean;
begin
  Result := QueryNumber('is_gpu') <> 0;
end;

function TOpenCLDevice.IsBuiltIn: Boolean;
begin
  Result := QueryNumber('is_built_in') <> 0;
end;

function TOpenCLDevice.FP64: Boolean;
begin
  Result := QueryNumber('fp64') <> 0;
end;

function TOpenCLDevice.MaxComputeUnits: Integer;
begin
  Result := QueryNumber('compute_units');
end;

function TOpenCLDevice.MaxClockFrequency: Integer;
begin
  Result := QueryNumber('clock_mhz');
end;

function TOpenCLDevice.MaxWorkGroupSize: Integer;
begin
  Result := QueryNumber('max_work_group_size');
end;

function TOpenCLDevice.GlobalMemSize: Int64;
begin
  Result := QueryNumber('global_memory') div 1024;
end;

function TOpenCLDevice.MaxMemAllocSize: Int64;
begin
  Result := QueryNumber('max_allocation') div 1024;
end;

function TOpenCLDevice.GlobalMemCacheSize: Int64;
begin
  Result := QueryNumber('global_cache') div 1024;
end;

function TOpenCLDevice.LocalMemSize: Int64;
begin
  Result := QueryNumber('local_memory');
end;
