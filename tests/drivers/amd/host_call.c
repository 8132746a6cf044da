#include "host_call.h"

#include "stand_in.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PACKETS = 256, PACKET_WORDS = 8, PRINTF_SERVICE = 2 }; /* more packets than resident waves */

/* These layouts are the device library's. A link is a packet's number, with a tag above it. */
typedef struct {
    uint64_t next, lanes;
    uint32_t service, is_unanswered;
} packet_header;

typedef uint64_t packet_payload[MOST_LANES][PACKET_WORDS];

static struct {
    packet_header *headers;
    packet_payload *payloads;
    uint64_t *doorbell;
    uint64_t free_stack, ready_stack, index_mask;
    packet_header header_room[PACKETS];
    packet_payload payload_room[PACKETS];
    uint64_t doorbell_room[8];
} buffer;

/* The first word of a lane's payload. A message may take several packets. */
enum { BEGINS = 1, ENDS = 2, LENGTH_SHIFT = 5, LENGTH_MASK = 7, ID_SHIFT = 8 };

typedef struct {
    uint64_t *words;
    size_t count;
} message;

static message *messages; /* those of this launch, by their ids */
static size_t message_count;

static void *resized(void *memory, size_t bytes) {
    memory = realloc(memory, bytes);
    REQUIRE(memory, "the host is out of memory");
    return memory;
}

region host_call_buffer(void) {
    return (region){(unsigned char *)&buffer, sizeof buffer};
}

void open_host_calls(void) {
    buffer.headers = buffer.header_room;
    buffer.payloads = buffer.payload_room;
    buffer.doorbell = buffer.doorbell_room;
    buffer.free_stack = buffer.index_mask = PACKETS - 1;
    buffer.ready_stack = 0;
    for (size_t i = 1; i < PACKETS; i++)
        buffer.headers[i].next = i - 1;
}

void close_host_calls(void) {
    while (message_count)
        free(messages[--message_count].words);
    free(messages);
    messages = NULL;
}

/* ---- Printing. A string fills whole words, and any other value takes one. ---- */

static const char *take_string(const uint64_t **words) {
    const char *text = (const char *)*words;
    *words += strlen(text) / sizeof **words + 1;
    return text;
}

/* Prints by the specification at `*format`, and steps over it. */
static int print_value(const char **format, const uint64_t **words) {
    const size_t length = strcspn(*format + 1, "diouxXfFeEgGaAcsp") + 2;
    const char conversion = (*format)[length - 1];
    char specification[64];
    if (!conversion || length >= sizeof specification || memchr(*format, '*', length))
        stop_kernel("the simulator lacks the format '%s'", *format);
    snprintf(specification, sizeof specification, "%.*s", (int)length, *format);
    *format += length;
    if (conversion == 's')
        return printf(specification, take_string(words));
    const uint64_t bits = *(*words)++;
    double real;
    memcpy(&real, &bits, sizeof real);
    return strchr("fFeEgGaA", conversion) ? printf(specification, real)
                                          : printf(specification, bits);
}

static int print(const message *whole) {
    const uint64_t *words = whole->words + 1; /* the first names the stream */
    const char *format = take_string(&words);
    int total = 0;
    while (*format) {
        if (*format == '%' && format[1] != '%') {
            total += print_value(&format, &words);
        } else {
            total += putchar(*format) != EOF;
            format += *format == '%' ? 2 : 1;
        }
    }
    fflush(stdout);
    return total;
}

/* ---- Answering ---- */

static void answer_lane(uint64_t payload[PACKET_WORDS]) {
    if (payload[0] & BEGINS) {
        messages = resized(messages, (message_count + 1) * sizeof *messages);
        messages[message_count] = (message){0};
        payload[0] = (payload[0] % (1 << ID_SHIFT) - BEGINS) | message_count++ << ID_SHIFT;
    }
    if (payload[0] >> ID_SHIFT >= message_count)
        stop_kernel("a printf goes on with a message that never began");
    message *growing = &messages[payload[0] >> ID_SHIFT];
    const size_t length = payload[0] >> LENGTH_SHIFT & LENGTH_MASK;
    growing->words = resized(growing->words, (growing->count + PACKET_WORDS) * sizeof *payload);
    memcpy(growing->words + growing->count, payload + 1, length * sizeof *payload);
    growing->count += length;
    if (payload[0] & ENDS)
        payload[0] = (uint64_t)print(growing);
}

void answer_host_calls(void) {
    while (buffer.ready_stack) {
        const size_t index = buffer.ready_stack % PACKETS;
        packet_header *header = &buffer.headers[index];
        if (header->service != PRINTF_SERVICE)
            stop_kernel("the simulator lacks host service %u", header->service);
        buffer.ready_stack = header->next;
        for (unsigned lane = 0; lane < MOST_LANES; lane++)
            if (has_lane(header->lanes, lane))
                answer_lane(buffer.payloads[index][lane]);
        header->is_unanswered = 0;
    }
}
