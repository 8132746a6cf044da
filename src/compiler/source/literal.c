#include "compiler/source/literal.h"

#include "compiler/source/encoding.h"

enum { NOT_A_DIGIT = 99 };

static unsigned digit_value(char c) {
    if (clc_is_digit(c))
        return (unsigned)(c - '0');
    const int lower = c | 0x20;
    return lower >= 'a' && lower <= 'f' ? (unsigned)(lower - 'a' + 10) : NOT_A_DIGIT;
}

static bool has_prefix(const char *text, char letter) {
    return text[0] == '0' && (text[1] | 0x20) == letter;
}

bool clc_is_floating_literal(const clc_token *number) {
    const char *text = clc_spelled(number);
    return strpbrk(text, has_prefix(text, 'x') ? ".pP" : ".eE") != NULL;
}

clc_integer_literal clc_read_integer(clc_reader *reader, const clc_token *number) {
    const char *text = clc_spelled(number);
    const unsigned base = has_prefix(text, 'x')   ? 16
                          : has_prefix(text, 'b') ? 2
                          : text[0] == '0'        ? 8
                                                  : 10;
    const char *digits = base == 16 || base == 2 ? text + 2 : text;
    clc_integer_literal literal = {.is_decimal = base == 10};
    const char *at = digits;
    for (; digit_value(*at) < base; at++) {
        if (literal.value > (UINT64_MAX - digit_value(*at)) / base)
            CLC_SYNTAX_ERROR(reader, number, "the number %s does not fit in 64 bits", text);
        literal.value = literal.value * base + digit_value(*at);
    }
    const size_t suffix = strspn(at, "uUlL");
    if (at == digits || at[suffix] || suffix > 3)
        CLC_SYNTAX_ERROR(reader, number, "'%s' is not a valid integer", text);
    literal.is_unsigned = strpbrk(at, "uU") != NULL;
    literal.is_long = strpbrk(at, "lL") != NULL;
    literal.is_long_long = strstr(at, "ll") || strstr(at, "LL");
    return literal;
}

static uint32_t read_escape(const char **at) {
    static const char letters[] = "abefnrtv";
    static const char values[] = "\a\b\033\f\n\r\t\v";
    const bool hexadecimal = **at == 'x';
    if (!hexadecimal && digit_value(**at) >= 8) {
        const char c = *(*at)++;
        const char *letter = strchr(letters, c);
        return (unsigned char)(letter ? values[letter - letters] : c);
    }
    const unsigned base = hexadecimal ? 16 : 8;
    unsigned value = 0;
    *at += hexadecimal;
    for (int i = 0; (hexadecimal || i < 3) && digit_value(**at) < base; i++)
        value = value * base + digit_value(*(*at)++);
    return value;
}

const char *clc_read_string(clc_reader *reader, const clc_token *string, size_t *length) {
    const char *at = clc_spelled(string) + 1;
    const char *end = clc_spelled(string) + string->spelling->length - 1;
    char *bytes =
        clc_reader_need(reader, clc_arena_alloc(&reader->arena, string->spelling->length));
    size_t count = 0;
    while (at < end) {
        const char c = *at++;
        bytes[count++] = (char)(c == '\\' ? read_escape(&at) : (unsigned char)c);
    }
    if (length)
        *length = count;
    return bytes;
}

/* After the "\u" or "\U". */
static uint32_t read_universal(const char **at, int digits) {
    uint32_t value = 0;
    for (int i = 0; i < digits && digit_value(**at) < 16; i++)
        value = value * 16 + digit_value(*(*at)++);
    return value;
}

static int32_t read_wide_character(clc_reader *reader, const clc_token *character) {
    const char *at = clc_spelled(character) + 2;
    const char *end = clc_spelled(character) + character->spelling->length - 1;
    uint32_t value = 0;
    if (*at != '\\') {
        const unsigned char *bytes = (const unsigned char *)at;
        value = clc_next_utf8(&bytes, (const unsigned char *)end + 1);
        at = (const char *)bytes;
    } else if ((*++at | 0x20) == 'u') {
        const int digits = *at++ == 'u' ? 4 : 8;
        value = read_universal(&at, digits);
    } else {
        value = read_escape(&at);
    }
    if (at != end)
        CLC_SYNTAX_ERROR(reader, character, "a wide character constant holds one character");
    return (int32_t)value;
}

int32_t clc_read_character(clc_reader *reader, const clc_token *character) {
    if (*clc_spelled(character) == 'L')
        return read_wide_character(reader, character);
    size_t length = 0;
    const char *bytes = clc_read_string(reader, character, &length);
    if (!length)
        CLC_SYNTAX_ERROR(reader, character, "empty character constant");
    uint32_t value = 0;
    for (size_t i = 0; i < length; i++)
        value = value << 8 | (unsigned char)bytes[i];
    return length == 1 && value > INT8_MAX ? (int32_t)value - 256 : (int32_t)value;
}
