#include "device/image.h"

#include "device/kernel_cache.h"
#include "device/sources.h"

#define DRAFT_MARK "a draft of "

/* A draft's key in the cache. Without the mark it is that of the real thing. */
typedef struct cache_key {
    fo_buf text;
    size_t source_start;
} cache_key;

static fo_status make_key(fo_device *device, fo_str source, cache_key *key, fo_error *err) {
    fo_buf_printf(&key->text, DRAFT_MARK);
    FO_TRY(device->ops->toolchain(device, &key->text, err));
    key->source_start = key->text.len;
    return fo_source_expand(source, &key->text, err);
}

static fo_str key_from(const cache_key *key, size_t start) {
    return (fo_str){key->text.data + start, key->text.len - start};
}

static fo_str key_of(const cache_key *key, bool is_draft) {
    return key_from(key, is_draft ? 0 : sizeof DRAFT_MARK - 1);
}

static bool find_cached(const cache_key *key, bool *is_draft, fo_buf *image) {
    if (!fo_kernel_cache_get(key_of(key, false), image))
        return *is_draft && fo_kernel_cache_get(key_of(key, true), image);
    *is_draft = false;
    return true;
}

fo_status fo_image_load(fo_device *device, fo_str source, bool *is_draft, void **loaded,
                        fo_error *err) {
    const fo_device_ops *ops = device->ops;
    cache_key key = {0};
    fo_buf image = {0};
    *is_draft &= ops->draft != NULL;
    fo_status status = make_key(device, source, &key, err);
    if (status == FO_OK && !find_cached(&key, is_draft, &image)) {
        fo_str whole = key_from(&key, key.source_start);
        status = (*is_draft ? ops->draft : ops->compile)(device, whole, &image, err);
        if (status == FO_OK) fo_kernel_cache_put(key_of(&key, *is_draft), fo_buf_bytes(&image));
    }
    if (status == FO_OK) status = ops->load(device, fo_buf_bytes(&image), loaded, err);
    fo_buf_release(&key.text);
    fo_buf_release(&image);
    return status;
}

bool fo_image_is_cached(fo_device *device, fo_str source) {
    cache_key key = {0};
    fo_buf image = {0};
    fo_error err;
    bool found =
        make_key(device, source, &key, &err) == FO_OK && find_cached(&key, &(bool){true}, &image);
    fo_buf_release(&key.text);
    fo_buf_release(&image);
    return found;
}
