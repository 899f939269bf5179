// NVTX's markers and ranges, under NVTX's own names. Only their messages are kept. The includer may define where those
// go:
//
//   XLATE_MARK(message)   XLATE_PUSH(message)   XLATE_POP()   XLATE_START(message)   XLATE_STOP(range)
#ifndef XLATE_COMMON_NVTX_H
#define XLATE_COMMON_NVTX_H

#include <stddef.h>
#include <stdint.h>

#ifndef XLATE_MARK
#define XLATE_MARK(message) (void)(message)
#define XLATE_PUSH(message) ((void)(message), 0)
#define XLATE_POP() 0
#define XLATE_START(message) ((void)(message), 0)
#define XLATE_STOP(range) (void)(range)
#endif

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct xlate_domain *nvtxDomainHandle_t;
typedef const char *nvtxStringHandle_t;
typedef enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;
typedef enum {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;
typedef enum {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef struct {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  union {
    const char *ascii;
    const wchar_t *unicode;
    nvtxStringHandle_t registered;
  } message;
} nvtxEventAttributes_t;

static inline const char *xlate_message_of(const nvtxEventAttributes_t *event) {
  return event->messageType == NVTX_MESSAGE_TYPE_ASCII || event->messageType == NVTX_MESSAGE_TYPE_REGISTERED
             ? event->message.ascii
             : "";
}

static inline void nvtxMarkA(const char *message) { XLATE_MARK(message); }
static inline int nvtxRangePushA(const char *message) { return XLATE_PUSH(message); }
static inline int nvtxRangePop(void) { return XLATE_POP(); }
static inline nvtxRangeId_t nvtxRangeStartA(const char *message) { return XLATE_START(message); }
static inline void nvtxRangeEnd(nvtxRangeId_t range) { XLATE_STOP(range); }
static inline void nvtxMarkEx(const nvtxEventAttributes_t *event) { XLATE_MARK(xlate_message_of(event)); }
static inline int nvtxRangePushEx(const nvtxEventAttributes_t *event) { return XLATE_PUSH(xlate_message_of(event)); }
static inline nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t *event) {
  return XLATE_START(xlate_message_of(event));
}

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA

// All domains are one.
#define nvtxDomainCreateA(name) ((void)(name), (nvtxDomainHandle_t)0)
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainDestroy(domain) (void)(domain)
#define nvtxDomainRegisterStringA(domain, text) ((void)(domain), (nvtxStringHandle_t) "")
#define nvtxDomainMarkEx(domain, event) ((void)(domain), nvtxMarkEx(event))
#define nvtxDomainRangePushEx(domain, event) ((void)(domain), nvtxRangePushEx(event))
#define nvtxDomainRangePop(domain) ((void)(domain), nvtxRangePop())
#define nvtxDomainRangeStartEx(domain, event) ((void)(domain), nvtxRangeStartEx(event))
#define nvtxDomainRangeEnd(domain, range) ((void)(domain), nvtxRangeEnd(range))

#define xlate_leave_unnamed(thing, name) ((void)(thing), (void)(name))
#define nvtxNameCategoryA xlate_leave_unnamed
#define nvtxNameOsThreadA xlate_leave_unnamed
#define nvtxNameOsThread xlate_leave_unnamed
#define nvtxNameCudaDeviceA xlate_leave_unnamed
#define nvtxNameCudaStreamA xlate_leave_unnamed
#define nvtxNameCudaEventA xlate_leave_unnamed
#define nvtxNameCuDeviceA xlate_leave_unnamed
#define nvtxNameCuContextA xlate_leave_unnamed
#define nvtxNameCuStreamA xlate_leave_unnamed
#define nvtxNameCuEventA xlate_leave_unnamed

#endif  // XLATE_COMMON_NVTX_H
