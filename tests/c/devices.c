/* Listing and choosing devices. */

#include <string.h>

#include "check.h"

static ClvHandle built_in(void) {
  ClvHandle device = 0;
  OK(Clv_FindDevice("cpu", &device));
  return device;
}

static void each_device_knows_its_place(void) {
  int64_t platforms = 0, devices = 0;
  ClvHandle device = 0;
  OK(Clv_GetPlatformCount(&platforms));
  for (int64_t platform = 0; platform < platforms; platform++) {
    const char *text = "";
    OK(Clv_GetPlatformText(platform, "name", &text));
    CHECK(*text != 0);
    OK(Clv_GetDeviceCount(platform, &devices));
    for (int64_t index = 0; index < devices; index++) {
      OK(Clv_GetDeviceAt(platform, index, &device));
      GIVES(int64_t, platform, Clv_GetDeviceNumber, device, "platform_index");
      GIVES(int64_t, index, Clv_GetDeviceNumber, device, "device_index");
      GIVES(int64_t, platform == platforms - 1, Clv_GetDeviceNumber, device, "is_built_in");
    }
  }
  CHECK(device == built_in());
  CHECK(Clv_GetDeviceCount(platforms, &devices) != CLV_OK);
  CHECK(Clv_GetDeviceAt(0, -1, &device) != CLV_OK);
}

static void a_device_is_found_by_its_name(void) {
  const char *name = "";
  ClvHandle device;
  OK(Clv_GetDeviceText(built_in(), "name", &name));
  GIVES(ClvHandle, built_in(), Clv_FindDevice, name);
  CHECK(Clv_FindDevice("no such device", &device) != CLV_OK);
  CHECK(strstr(Clv_LastError(), name) != NULL);
  FAILS(Clv_GetDeviceText(built_in(), "colour", &name), CLV_INVALID_ARGUMENT, "colour");
}

static void the_thread_s_choice_overrides_the_default(void) {
  ClvHandle usual = current_device();
  OK(Clv_SetDefaultDevice(built_in()));
  GIVES(ClvHandle, built_in(), Clv_GetDevice, empty_vector());
  OK(Clv_SetThreadDevice(usual));
  GIVES(ClvHandle, usual, Clv_GetDevice, empty_vector());
  OK(Clv_SetThreadDevice(0));
  CHECK(current_device() == built_in());
  OK(Clv_SetDefaultDevice(0));
  CHECK(current_device() == usual);
  FAILS(Clv_SetThreadDevice(empty_vector()), CLV_INVALID_HANDLE, "");
}

static void objects_are_created_on_a_given_device(void) {
  ClvStatus (*const create[])(ClvHandle, ClvHandle *) = {Clv_CreateVectorOn, Clv_CreateMatrixOn,
                                                         Clv_CreateValueOn};
  for (int i = 0; i < COUNT(create); i++) {
    ClvHandle object = 0;
    OK(create[i](built_in(), &object));
    GIVES(ClvHandle, built_in(), Clv_GetDevice, object);
    OK(Clv_Free(object));
    FAILS(create[i](0, &object), CLV_INVALID_HANDLE, "");
  }
}

static void finishing_a_device_runs_its_work(void) {
  ClvHandle a = REAL(1, 2);
  int64_t before = counter("launches");
  OK(Sqr_All(a));
  CHECK(counter("launches") == before);
  OK(Clv_FinishDevice(current_device()));
  CHECK(counter("launches") == before + 1);
  HOLDS(a, 1, 4);
}

static void trimming_empties_the_pool(void) {
  OK(Clv_Reset(REAL(1, 2)));
  CHECK(counter("pooled_bytes") > 0);
  OK(Clv_TrimDevice(current_device()));
  CHECK(counter("pooled_bytes") == 0);
}

void device_tests(void) {
  RUN(each_device_knows_its_place);
  RUN(a_device_is_found_by_its_name);
  RUN(the_thread_s_choice_overrides_the_default);
  RUN(objects_are_created_on_a_given_device);
  RUN(finishing_a_device_runs_its_work);
  RUN(trimming_empties_the_pool);
}
