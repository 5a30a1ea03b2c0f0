#include "formats/text/utf16.h"

#include "runtime/memory.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_CHARACTER = 4 };

struct utf16_decoder {
    iconv_t converter;
    size_t pending; /* bytes of a character that the last block cut */
    char bytes[];
};

coppice_status utf16_open(const char *block, size_t length, size_t longest_block,
                          utf16_decoder **decoder)
{
    *decoder = NULL;
    if (length < 2 || (memcmp(block, "\xFF\xFE", 2) != 0 && memcmp(block, "\xFE\xFF", 2) != 0)) {
        return COPPICE_OK;
    }
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) {
        return FAIL(COPPICE_UNSUPPORTED, "this system cannot convert UTF-16; save it as UTF-8");
    }
    *decoder = allocate(1, sizeof **decoder + longest_block + LONGEST_CHARACTER);
    if (*decoder == NULL) {
        iconv_close(converter);
        return COPPICE_OUT_OF_MEMORY;
    }
    (*decoder)->converter = converter;
    return COPPICE_OK;
}

void utf16_close(utf16_decoder *decoder)
{
    if (decoder != NULL) {
        iconv_close(decoder->converter);
        free(decoder);
    }
}

bool utf16_decode(utf16_decoder *decoder, char *block, size_t *length, size_t room, bool is_last)
{
    memcpy(decoder->bytes + decoder->pending, block, *length);
    decoder->pending += *length;
    char *rest = decoder->bytes;
    char *end = block;
    size_t converted = iconv(decoder->converter, &rest, &decoder->pending, &end, &room);
    bool sound = converted != (size_t)-1 || (errno == EINVAL && !is_last);
    memmove(decoder->bytes, rest, decoder->pending);
    *length = (size_t)(end - block);
    return sound;
}
