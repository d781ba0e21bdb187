-- Generated from include/weft and src/lua by generate.lua. Do not edit.
return [[
enum { WEFT_VERSION_MAJOR = 1 };
enum { WEFT_VERSION_MINOR = 1 };
enum { WEFT_VERSION_PATCH = 0 };
enum { WEFT_ABI = (WEFT_VERSION_MAJOR * 1000 + WEFT_VERSION_MINOR) };
enum { WEFT_MAX_SLOTS = (1 << 22) };
enum { WEFT_MAX_TYPES = 4096 };
enum { WEFT_MAX_ENTITY_TYPES = 255 };
enum { WEFT_MAX_FIELDS = 64 };
enum { WEFT_MAX_STRUCT_FIELDS = 4096 };
enum { WEFT_MAX_TERMS = 32 };
enum { WEFT_MAX_ALIGN = 128 };
enum { WEFT_MAX_SIZE = (1 << 24) };
enum { WEFT_MAX_NESTING = 64 };
enum { WEFT_CHUNK_ROWS = 128 };
enum { WEFT_MAX_MESSAGE = 512 };
enum { WEFT_MAX_ERROR_SYSTEM = 128 };
typedef struct weft_world weft_world;
typedef struct weft_archetype weft_archetype;
typedef struct weft_query weft_query;
typedef struct weft_type weft_type;
typedef uint64_t weft_entity;
typedef int weft_result;
enum { WEFT_OK = 0, WEFT_ERROR_ARGUMENT, WEFT_ERROR_DEAD_ENTITY, WEFT_ERROR_MISSING, WEFT_ERROR_CONFLICT,
    WEFT_ERROR_LIMIT, WEFT_ERROR_STATE, WEFT_ERROR_MEMORY, WEFT_ERROR_FORMAT, WEFT_ERROR_IO };
typedef struct weft_error { weft_result code; const char *message; weft_entity entity; const char *system; uint64_t
    step; } weft_error;
typedef struct weft_error_handler { void (*report)(const weft_error *error, void *ctx); void *ctx; } weft_error_handler;
typedef struct weft_kept_error { weft_result code; weft_entity entity; char message[WEFT_MAX_MESSAGE]; char
    system[WEFT_MAX_ERROR_SYSTEM]; uint64_t step; } weft_kept_error;
void weft_error_keep(const weft_error *error, void *kept);
typedef struct weft_allocator { void *(*resize)(void *ctx, void *block, size_t old_size, size_t new_size, size_t align);
    void *ctx; } weft_allocator;
typedef struct weft_bytes { void *data; size_t size; } weft_bytes;
const char *weft_version(void);
const char *weft_result_name(weft_result result);
struct weft_type { const char *name; uint32_t size, align; uint64_t private_key __attribute__((aligned(8))); const char
    *declaration; };
typedef int weft_kind;
enum { WEFT_KIND_COMPONENT, WEFT_KIND_RELATIONSHIP, WEFT_KIND_RESOURCE };
typedef struct weft_field { const char *name; const char *type; uint32_t offset, size; const char *formerly; uint32_t
    private_holds; } weft_field;
typedef struct weft_field_value { const char *name; const void *data; size_t size; } weft_field_value;
typedef bool weft_write_fn(void *sink, const void *data, size_t size);
typedef bool weft_id_fn(void *id, void *visitor);
struct weft_document;
struct weft_document_type;
typedef struct weft_type_desc { const weft_type *type; weft_kind kind; weft_field fields[WEFT_MAX_FIELDS]; const void
    *defaults; const weft_type *needs[WEFT_MAX_TERMS]; bool (*init)(void *value, void *ctx); bool (*copy)(void *to,
    const void *from, void *ctx); void (*drop)(void *value, void *ctx); void *ctx; bool opaque; bool transient; bool
    enableable; bool starts_off; bool exclusive; bool sparse; bool reverse_index; bool cascade_delete; const char
    *formerly; bool (*save)(const void *value, weft_write_fn *write, void *sink, void *ctx); bool (*load)(void *value,
    const void *data, size_t size, void *ctx); const weft_field_value *field_defaults; size_t field_default_count; bool
    buffer; bool move_only; const struct weft_field_info *exact_fields; size_t exact_field_count; const char
    *unsaved_because; bool (*visit_entities)(void *value, weft_id_fn *visit, void *visitor, void *ctx); bool
    (*load_fields)(void *value, const struct weft_document *document, const struct weft_document_type *saved, const void
    *packed, void *ctx); void (*overwrite)(void *old, void *fresh, void *ctx); } weft_type_desc;
weft_result weft_register_raw(weft_world *w, const weft_type_desc *desc);
const weft_type *weft_type_find(const weft_world *w, const char *name);
const weft_type *weft_type_at(const weft_world *w, uint32_t index);
typedef int weft_scalar;
enum { WEFT_SCALAR_BOOL, WEFT_SCALAR_CHAR, WEFT_SCALAR_INT8, WEFT_SCALAR_UINT8, WEFT_SCALAR_INT16, WEFT_SCALAR_UINT16,
    WEFT_SCALAR_INT32, WEFT_SCALAR_UINT32, WEFT_SCALAR_INT64, WEFT_SCALAR_UINT64, WEFT_SCALAR_FLOAT, WEFT_SCALAR_DOUBLE,
    WEFT_SCALAR_ENTITY, WEFT_SCALAR_STRING, WEFT_SCALAR_POINTER };
const char *weft_scalar_name(weft_scalar scalar);
bool weft_field_parse(const char *type, weft_scalar *scalar, uint32_t *length);
typedef struct weft_field_info { const char *name, *formerly; weft_scalar scalar; uint32_t length; uint32_t offset,
    size; } weft_field_info;
typedef struct weft_type_info { const weft_type *type; weft_kind kind; const weft_field_info *fields; uint32_t
    field_count; const void *defaults; const char *formerly; bool opaque, transient, enableable, starts_off; bool
    exclusive, sparse, reverse_index, cascade_delete; bool has_save_hooks; bool buffer; bool has_copy_hook; }
    weft_type_info;
const weft_type_info *weft_type_describe(const weft_world *w, const weft_type *type);
bool weft_type_needs(const weft_world *w, const weft_type *type, const weft_type *needed);
weft_result weft_field_read(const weft_world *w, const weft_type *type, const void *value, const char *name, void *out,
    size_t size);
weft_result weft_field_write(const weft_world *w, const weft_type *type, void *value, const char *name, const void
    *data, size_t size);
weft_result weft_value_build(const weft_world *w, const weft_type *type, void *out, const weft_field_value *fields,
    size_t count);
typedef struct weft_value { const weft_type *type; const void *data; } weft_value;
weft_value weft_make_value(const weft_type *type, const void *data);
typedef struct weft_span { weft_world *world; weft_archetype *archetype; const weft_entity *entities; uint32_t
    first_row, count; const uint64_t *private_mask; uint64_t private_words; const struct weft_match_ *private_next;
    const weft_archetype *private_ahead[2]; const weft_query *private_query; uint32_t private_changed; } weft_span;
typedef void weft_span_fn(weft_span *span, void *ctx);
const void *weft_column_raw(const weft_span *span, const weft_type *type);
void *weft_column_mut_raw(weft_span *span, const weft_type *type);
uint32_t weft_span_next_row(const weft_span *span, uint32_t from);
weft_archetype *weft_archetype_of(const weft_world *w, weft_entity e);
uint64_t weft_archetype_id(const weft_archetype *archetype);
uint32_t weft_archetype_count(const weft_archetype *archetype);
weft_span *weft_archetype_span(weft_world *w, weft_archetype *archetype, weft_span *span);
const weft_type *weft_archetype_type_at(const weft_archetype *archetype, uint32_t index, weft_entity *target);
bool weft_archetype_has_raw(const weft_archetype *archetype, const weft_type *type);
weft_result weft_archetype_set_raw(weft_archetype *archetype, uint32_t row, const weft_type *type, const void *value);
weft_result weft_archetypes_each(weft_world *w, weft_span_fn *visit, void *ctx);
weft_result weft_archetypes_with_raw(weft_world *w, const weft_type *type, weft_span_fn *visit, void *ctx);
typedef struct weft_attachment_desc { const char *name; size_t size; size_t align; void (*drop)(void *attachment); }
    weft_attachment_desc;
void *weft_attachment_create(weft_world *w, const weft_attachment_desc *desc);
void *weft_attachment_find(const weft_world *w, const char *name);
void weft_attachment_release(void *attachment);
enum { WEFT_MAX_VIA = 8 };
enum { WEFT_MAX_PATH = 8 };
typedef int weft_query_kind;
enum { WEFT_QUERY_PLAIN, WEFT_QUERY_LOGIC, WEFT_QUERY_RENDER };
typedef struct weft_pair { const weft_type *relationship; weft_entity target; } weft_pair;
typedef struct weft_via { const weft_type *path[WEFT_MAX_PATH]; const weft_type *include[WEFT_MAX_TERMS]; const
    weft_type *exclude[WEFT_MAX_TERMS]; bool repeat; bool negate; } weft_via;
typedef void weft_archetype_fn(const weft_archetype *archetype, void *ctx);
typedef struct weft_query_desc { const char *name; const weft_type *include[WEFT_MAX_TERMS]; const weft_type
    *include_any[WEFT_MAX_TERMS]; const weft_type *exclude[WEFT_MAX_TERMS]; const weft_type *disabled[WEFT_MAX_TERMS];
    const weft_type *present[WEFT_MAX_TERMS]; const weft_type *absent[WEFT_MAX_TERMS]; const weft_type
    *changed[WEFT_MAX_TERMS]; weft_pair targeting[WEFT_MAX_TERMS]; weft_query_kind kind; bool temp; bool masked; int64_t
    (*group_by)(const weft_archetype *archetype, void *ctx); weft_span_fn *on_added, *on_removed; void *ctx;
    weft_archetype_fn *on_activated, *on_deactivated; weft_pair not_targeting[WEFT_MAX_TERMS]; bool with_disabled;
    weft_via via[WEFT_MAX_VIA]; } weft_query_desc;
weft_query *weft_query_create(weft_world *w, const weft_query_desc *desc);
void weft_query_destroy(weft_query *query);
const weft_query_desc *weft_query_describe(const weft_query *query);
uint32_t weft_query_count(const weft_query *query);
uint32_t weft_query_count_group(const weft_query *query, int64_t group);
uint32_t weft_query_groups(const weft_query *query, int64_t *groups, uint32_t capacity);
bool weft_query_group_of(const weft_query *query, const weft_archetype *archetype, int64_t *group);
int64_t weft_span_group(const weft_span *span);
bool weft_span_changed_raw(const weft_span *span, const weft_type *type);
weft_entity weft_span_via(const weft_span *span, uint32_t term, uint32_t row);
typedef struct weft_filter_ { uint32_t all, any; bool asks_rows; const uint64_t *summary; struct weft_test_ { const
    uint64_t *bits; uint64_t invert; } tests[16]; } weft_filter_;
typedef struct weft_cursor { weft_span private_span; const struct weft_match_ *private_fast_end, *private_end; uint64_t
    private_epoch, private_scope; const struct wf_set *private_guide; uint32_t private_row, private_row_end,
    private_runs_end, private_flags; weft_filter_ private_filter; uint64_t private_mask[64]; } weft_cursor;
weft_cursor *weft_cursor_open(weft_cursor *cursor, weft_query *query);
weft_cursor *weft_cursor_open_group(weft_cursor *cursor, weft_query *query, int64_t group);
weft_cursor *weft_cursor_open_desc(weft_cursor *cursor, weft_world *w, const weft_query_desc *desc);
weft_span *weft_cursor_next(weft_cursor *cursor);
weft_result weft_cursor_close(weft_cursor *cursor);
weft_result weft_query_parallel(weft_query *query, weft_span_fn *run, void *ctx);
typedef struct weft_fill { weft_span_fn *run; void *ctx; size_t ctx_size; } weft_fill;
typedef struct weft_batch_desc { uint32_t count; const weft_type *types[WEFT_MAX_TERMS]; weft_fill fill; bool recycle;
    bool skip_defaults; } weft_batch_desc;
typedef struct weft_ids { uint32_t count; weft_entity first; const weft_entity *list; } weft_ids;
weft_ids weft_batch_spawn(weft_world *w, const weft_batch_desc *desc);
weft_result weft_batch_spawn_at(weft_world *w, const weft_entity *ids, const weft_batch_desc *desc);
weft_entity weft_ids_at(weft_ids ids, uint32_t index);
weft_result weft_batch_despawn(weft_query *query);
weft_result weft_batch_set(weft_query *query, weft_value value);
weft_result weft_batch_add_raw(weft_query *query, const weft_type *type);
weft_result weft_batch_fill_raw(weft_query *query, const weft_type *type, weft_fill fill);
weft_result weft_batch_remove_raw(weft_query *query, const weft_type *type);
weft_result weft_batch_set_enabled_raw(weft_query *query, const weft_type *type, bool enabled);
enum { WEFT_MAX_BUFFER_ELEMENTS = (1 << 24) };
const void *weft_buffer_raw(const weft_world *w, weft_entity e, const weft_type *type, uint32_t *count);
void *weft_buffer_mut_raw(weft_world *w, weft_entity e, const weft_type *type, uint32_t *count);
weft_result weft_buffer_set_raw(weft_world *w, weft_entity e, const weft_type *type, const void *items, size_t count);
weft_result weft_buffer_push_raw(weft_world *w, weft_entity e, const weft_type *type, const void *item);
weft_result weft_buffer_erase_raw(weft_world *w, weft_entity e, const weft_type *type, size_t first, size_t count);
weft_result weft_buffer_resize_raw(weft_world *w, weft_entity e, const weft_type *type, size_t count);
typedef struct weft_name { const char *text; } weft_name;
typedef struct weft_key { const char *text; } weft_key;
weft_entity weft_key_find(const weft_world *w, const char *text);
typedef struct weft_child_of { weft_entity target; } weft_child_of;
typedef struct weft_ttl { double remaining; } weft_ttl;
typedef struct weft_transform { float x, y, z; int32_t layer; float rotation, scale_x, scale_y; } weft_transform;
typedef struct weft_relative_transform { float x, y, z; float rotation, scale_x, scale_y; } weft_relative_transform;
weft_transform weft_transform_at(float x, float y, float rotation);
weft_relative_transform weft_relative_transform_at(float x, float y, float rotation);
void weft_sin_cos(float radians, float *sine, float *cosine);
float weft_atan2(float y, float x);
typedef struct weft_random { uint64_t state[4]; } weft_random;
void weft_random_seed(weft_random *random, uint64_t seed);
uint64_t weft_random_next(weft_random *random);
uint32_t weft_random_below(weft_random *random, uint32_t bound);
float weft_random_float(weft_random *random);
typedef struct weft_bundle weft_bundle;
typedef struct weft_bundle_part { const weft_type *type; const void *value; bool (*make)(void *value, void *ctx); void
    *ctx; } weft_bundle_part;
typedef struct weft_bundle_desc { const char *name; const weft_type *required[WEFT_MAX_TERMS]; weft_bundle_part
    with[WEFT_MAX_TERMS]; } weft_bundle_desc;
weft_bundle *weft_bundle_create(weft_world *w, const weft_bundle_desc *desc);
weft_bundle *weft_bundle_find(const weft_world *w, const char *name);
weft_bundle *weft_bundle_at(const weft_world *w, uint32_t index);
const weft_bundle_desc *weft_bundle_describe(const weft_bundle *bundle);
weft_entity weft_spawn_bundle_raw(weft_world *w, const weft_bundle *bundle, const weft_value *values, size_t count);
weft_entity weft_spawn_bundle_named_raw(weft_world *w, const char *name, const weft_value *values, size_t count);
typedef struct weft_catch { weft_kept_error error; void *thrown; struct weft_catch **private_place, *private_outer; }
    weft_catch;
void weft_catch_begin(const weft_world *w, weft_catch *caught);
weft_result weft_catch_end(weft_catch *caught);
void weft_throw(weft_world *w, const char *message, void *thrown);
enum { WEFT_MAX_CONDITIONS = 16 };
typedef bool weft_test_fn(weft_world *w, double dt, void *ctx);
typedef struct weft_clause_ { uint32_t kind, length; double seconds, jitter; const char *state; weft_test_fn *test; void
    *ctx; } weft_clause_;
typedef struct weft_condition { weft_clause_ private_clauses[WEFT_MAX_CONDITIONS]; } weft_condition;
weft_condition weft_if(weft_test_fn *test, void *ctx);
weft_condition weft_if_after(double seconds);
weft_condition weft_if_every(double seconds, double jitter);
weft_condition weft_if_cooldown(double seconds);
weft_condition weft_if_state(const char *name);
weft_condition weft_if_not(weft_condition condition);
weft_condition weft_if_and(weft_condition first, weft_condition second);
weft_condition weft_if_or(weft_condition first, weft_condition second);
weft_condition weft_if_not_ref(const weft_condition *condition);
weft_condition weft_if_and_ref(const weft_condition *first, const weft_condition *second);
weft_condition weft_if_or_ref(const weft_condition *first, const weft_condition *second);
bool weft_is_dirty_raw(const weft_archetype *archetype, const weft_type *type);
bool weft_is_any_dirty(const weft_archetype *archetype);
uint32_t weft_archetype_dirty_types(const weft_archetype *archetype, const weft_type **types, uint32_t capacity);
weft_result weft_archetypes_dirty(weft_world *w, weft_span_fn *visit, void *ctx);
weft_result weft_archetype_mark_dirty_raw(weft_archetype *archetype, const weft_type *type);
weft_result weft_archetype_mark_all_dirty(weft_archetype *archetype);
weft_result weft_archetype_clear_dirty(weft_archetype *archetype);
weft_result weft_frame_end(weft_world *w);
typedef struct weft_blob { const char *name; const void *data; size_t size; } weft_blob;
typedef struct weft_save_desc { weft_query *filter; const weft_blob *blobs; size_t blob_count; bool without_resources;
    bool (*keep)(const weft_world *w, weft_entity e, void *ctx); void *ctx; } weft_save_desc;
typedef struct weft_load_desc { bool skip_unknown; bool instantiate; weft_entity parent; void (*on_dropped)(const char
    *type, const char *field, void *ctx); void (*on_entity)(weft_entity saved, weft_entity loaded, void *ctx); void
    (*on_blob)(const weft_blob *blob, void *ctx); void *ctx; const char *const *entity_names; size_t entity_name_count;
    bool keep_frames; } weft_load_desc;
weft_result weft_save_memory(weft_world *w, weft_bytes *save, const weft_save_desc *desc);
weft_result weft_load_memory(weft_world *w, const void *data, size_t size, const weft_load_desc *desc);
weft_result weft_save_file(weft_world *w, const char *path, const weft_save_desc *desc);
weft_result weft_load_file(weft_world *w, const char *path, const weft_load_desc *desc);
weft_result weft_file_read(weft_world *w, const char *path, weft_bytes *bytes);
weft_result weft_file_read_if(weft_world *w, const char *path, bool (*wanted)(const void *start, size_t size),
    weft_bytes *bytes);
weft_result weft_file_write(weft_world *w, const char *path, const void *data, size_t size);
typedef struct weft_scratch { void *private_blocks, *private_next; size_t private_left; uint32_t private_recoveries; }
    weft_scratch;
void *weft_scratch_alloc(weft_world *w, weft_scratch *scratch, size_t count, size_t size);
void *weft_scratch_array(weft_world *w, weft_scratch *scratch, void *items, size_t count, size_t size);
void weft_scratch_free(weft_world *w, weft_scratch *scratch);
enum { WEFT_SAVE_VERSION = 2 };
enum { WEFT_MAX_REAL_TEXT = 48 };
typedef int weft_encoding;
enum { WEFT_ENCODING_FIELDS, WEFT_ENCODING_OPAQUE, WEFT_ENCODING_HOOKS };
typedef struct weft_document_type { const char *name; weft_kind kind; weft_encoding encoding; bool enableable,
    starts_off; const weft_field_info *fields; uint32_t field_count; uint32_t size; const void *defaults; const char
    *const *needs; uint32_t need_count; bool buffer; } weft_document_type;
typedef struct weft_document_column { uint32_t type; uint32_t count; const void *values; const unsigned char *enabled;
    const weft_entity *sources; const uint32_t *starts; } weft_document_column;
typedef struct weft_document_table { const weft_entity *entities; const weft_document_column *columns; uint32_t count,
    column_count; } weft_document_table;
typedef struct weft_document_inbox { const char *system; weft_document_column events; } weft_document_inbox;
typedef struct weft_document_text { const void *data; size_t size; } weft_document_text;
typedef struct weft_document { const weft_document_type *types; const weft_document_table *tables; const
    weft_document_column *relationships, *resources; const weft_document_text *texts; const weft_blob *blobs; const
    weft_entity *free_ids; uint32_t type_count, table_count, relationship_count, resource_count, text_count, blob_count,
    free_count; union { uint32_t slots; uint32_t slot_count; }; uint32_t generation; bool has_resources; const
    weft_document_inbox *inboxes; uint32_t inbox_count; } weft_document;
const weft_document *weft_document_decode(weft_world *w, const void *data, size_t size);
void weft_document_destroy(const weft_document *document);
uint32_t weft_document_version(const weft_document *document);
weft_result weft_document_encode(weft_world *w, const weft_document *document, weft_bytes *save);
const weft_document *weft_document_of_type(weft_world *w, weft_scratch *scratch, const weft_type *type);
uint32_t weft_scalar_packed_size(weft_scalar scalar);
bool weft_scalar_convert(weft_scalar from, weft_scalar to, uint64_t *bits);
bool weft_real_bits_to_text(weft_scalar scalar, uint64_t bits, int precision, char *text);
bool weft_real_bits_from_text(weft_scalar scalar, const char *text, uint64_t *bits);
typedef struct weft_difference { weft_entity entity; const char *type, *field; const char *message; } weft_difference;
typedef bool weft_difference_fn(const weft_difference *difference, void *ctx);
weft_result weft_document_diff(weft_world *w, const weft_document *a, const weft_document *b, weft_difference_fn *visit,
    void *ctx);
weft_entity weft_spawn_raw(weft_world *w, const weft_value *values, size_t count);
weft_entity weft_spawn_empty(weft_world *w);
weft_result weft_spawn_at_raw(weft_world *w, weft_entity e, const weft_value *values, size_t count);
weft_entity weft_clone(weft_world *w, weft_entity e, bool children);
weft_result weft_despawn(weft_world *w, weft_entity e);
weft_result weft_despawn_tree(weft_world *w, weft_entity e);
bool weft_is_alive(const weft_world *w, weft_entity e);
bool weft_is_despawning(const weft_world *w, weft_entity e);
uint32_t weft_entity_slot(weft_entity e);
size_t weft_entity_text(const weft_world *w, weft_entity e, char *text, size_t capacity);
const void *weft_get_raw(const weft_world *w, weft_entity e, const weft_type *type);
void *weft_get_mut_raw(weft_world *w, weft_entity e, const weft_type *type);
typedef struct weft_lookup { const weft_world *private_world; const weft_type *private_given, *private_type; uint64_t
    private_key, private_slots, private_count; struct weft_column_ *const *private_columns; const uint8_t
    *private_numbers; const struct weft_set_ *private_set; } weft_lookup;
weft_lookup weft_lookup_of_raw(const weft_world *w, const weft_type *type);
const void *weft_lookup_get_raw(const weft_lookup *lookup, weft_entity e);
bool weft_has_raw(const weft_world *w, weft_entity e, const weft_type *type);
weft_result weft_set_raw(weft_world *w, weft_entity e, const weft_type *type, const void *value);
weft_result weft_add_raw(weft_world *w, weft_entity e, const weft_type *type);
weft_result weft_remove_raw(weft_world *w, weft_entity e, const weft_type *type);
weft_result weft_set_enabled_raw(weft_world *w, weft_entity e, const weft_type *type, bool enabled);
bool weft_is_enabled_raw(const weft_world *w, weft_entity e, const weft_type *type);
weft_result weft_mark_dirty_raw(weft_world *w, weft_entity e, const weft_type *type);
typedef void weft_observer_fn(weft_world *w, weft_entity address, const void *event, void *ctx);
typedef struct weft_observer_desc { weft_entity address; const weft_type *event; weft_observer_fn *run; void *ctx; const
    char *name; bool once; bool replace; } weft_observer_desc;
weft_result weft_observe(weft_world *w, const weft_observer_desc *desc);
weft_result weft_emit_raw(weft_world *w, weft_entity address, const weft_type *type, const void *event);
bool weft_has_observers_raw(const weft_world *w, weft_entity address, const weft_type *type);
weft_result weft_stop_observing(weft_world *w, const weft_observer_desc *desc);
weft_result weft_clear_observers(weft_world *w, weft_entity address);
typedef struct weft_on_spawn { weft_entity entity; } weft_on_spawn;
typedef struct weft_on_despawn { weft_entity entity; } weft_on_despawn;
typedef struct weft_on_archetype_created { const weft_archetype *archetype; } weft_on_archetype_created;
enum { WEFT_MAX_INBOX = (1 << 20) };
const void *weft_inbox_raw(const weft_world *w, const weft_type *type, uint32_t *count);
uint32_t weft_inbox_count_raw(const weft_world *w, const weft_type *type);
typedef uint32_t weft_phase;
enum { WEFT_PHASE_STARTUP = 1, WEFT_PHASE_FIXED_UPDATE, WEFT_PHASE_UPDATE, WEFT_PHASE_RENDER, WEFT_PHASE_LAST,
    WEFT_PHASE_PRE_STARTUP, WEFT_PHASE_POST_STARTUP, WEFT_PHASE_FIRST, WEFT_PHASE_PRE_UPDATE, WEFT_PHASE_FIXED_FIRST,
    WEFT_PHASE_FIXED_PRE_UPDATE, WEFT_PHASE_FIXED_POST_UPDATE, WEFT_PHASE_FIXED_LAST, WEFT_PHASE_POST_UPDATE,
    WEFT_PHASE_RENDER_FIRST, WEFT_PHASE_PRE_RENDER, WEFT_PHASE_POST_RENDER, WEFT_PHASE_RENDER_LAST,
    WEFT_PHASE_PRE_SHUTDOWN, WEFT_PHASE_SHUTDOWN, WEFT_PHASE_POST_SHUTDOWN, WEFT_PHASE_STARTUP_GROUP,
    WEFT_PHASE_MAIN_GROUP, WEFT_PHASE_FIXED_GROUP, WEFT_PHASE_RENDER_GROUP, WEFT_PHASE_SHUTDOWN_GROUP };
typedef struct weft_phase_desc { const char *name; weft_phase parent; weft_phase before; weft_phase after; }
    weft_phase_desc;
weft_phase weft_phase_register(weft_world *w, const weft_phase_desc *desc);
const char *weft_phase_name(const weft_world *w, weft_phase phase);
weft_result weft_phase_set_enabled(weft_world *w, weft_phase phase, bool enabled);
bool weft_phase_is_enabled(const weft_world *w, weft_phase phase);
weft_result weft_phase_run(weft_world *w, weft_phase phase, double dt);
enum { WEFT_MAX_PREFAB_ENTITIES = 65536 };
typedef struct weft_prefab weft_prefab;
weft_prefab *weft_prefab_from_entity(weft_world *w, const char *name, weft_entity root);
weft_prefab *weft_prefab_from_save(weft_world *w, const char *name, const void *data, size_t size);
weft_prefab *weft_prefab_find(const weft_world *w, const char *name);
weft_prefab *weft_prefab_at(const weft_world *w, uint32_t index);
const char *weft_prefab_name(const weft_prefab *prefab);
const void *weft_prefab_get_raw(const weft_prefab *prefab, const weft_type *type);
weft_entity weft_spawn_prefab_raw(weft_world *w, const weft_prefab *prefab, const weft_value *values, size_t count);
typedef struct weft_prefab_content { const weft_document *document; const char *const *labels; const char *const
    *entity_names; const weft_prefab *const *bases; size_t base_count; } weft_prefab_content;
weft_result weft_prefab_export(weft_world *w, weft_scratch *scratch, const weft_prefab *prefab, weft_prefab_content
    *content);
typedef struct weft_prefab_draft weft_prefab_draft;
typedef struct weft_prefab_source { const char *format; weft_result (*read)(weft_world *w, const struct
    weft_prefab_source *source, weft_prefab_draft *draft); const void *data; size_t size; const char *call, *origin;
    const char *path; bool (*wanted)(const void *start, size_t size); } weft_prefab_source;
weft_prefab *weft_prefab_from_source(weft_world *w, const char *name, const weft_prefab_source *source);
bool weft_prefab_draft_is_base_of(const weft_prefab_draft *draft, const char *name);
weft_result weft_prefab_draft_fill(weft_prefab_draft *draft, const weft_prefab_content *content);
const void *weft_get_edge_raw(const weft_world *w, weft_entity e, const weft_type *type, weft_entity target);
void *weft_get_edge_mut_raw(weft_world *w, weft_entity e, const weft_type *type, weft_entity target);
const void *weft_next_edge_raw(const weft_world *w, weft_entity e, const weft_type *type, weft_entity after);
weft_result weft_remove_edge_raw(weft_world *w, weft_entity e, const weft_type *type, weft_entity target);
typedef bool weft_visit_fn(weft_entity e, uint32_t depth, void *ctx);
weft_result weft_sources_raw(weft_world *w, weft_entity target, const weft_type *type, weft_visit_fn *visit, void *ctx);
weft_result weft_traverse_raw(weft_world *w, weft_entity root, const weft_type *type, weft_visit_fn *visit, void *ctx);
weft_result weft_walk_up_raw(weft_world *w, weft_entity e, const weft_type *type, uint32_t max_depth, weft_visit_fn
    *visit, void *ctx);
typedef struct weft_traversal { weft_entity entity; uint32_t depth; weft_result private_result; weft_world
    *private_world; struct wf_descent *private_descent; uint64_t private_scope; } weft_traversal;
weft_traversal *weft_traversal_open_raw(weft_traversal *traversal, weft_world *w, weft_entity root, const weft_type
    *type);
bool weft_traversal_next(weft_traversal *traversal);
weft_result weft_traversal_close(weft_traversal *traversal);
typedef struct weft_tree { weft_world *world; uint32_t count; const weft_entity *entities; const weft_entity *parents;
    void *const *values; const void *const *parent_values; const void *const *inputs; } weft_tree;
typedef struct weft_tree_desc { const weft_type *relationship; const weft_type *value; const weft_type *input; void
    (*run)(const weft_tree *tree, void *ctx); void *ctx; } weft_tree_desc;
weft_result weft_query_parent_first(weft_query *query, const weft_tree_desc *desc);
weft_result weft_query_ancestor_first(weft_query *query, const weft_tree_desc *desc);
typedef struct weft_step_hooks { void (*before)(weft_world *w, void *ctx); void (*after)(weft_world *w, void *ctx); void
    *ctx; } weft_step_hooks;
weft_result weft_step_hooks_set(weft_world *w, const weft_step_hooks *hooks);
weft_result weft_world_hash_without(weft_world *w, const weft_type *const *resources, uint64_t *hash);
weft_result weft_world_stamp(weft_world *w, const weft_type *const *resources, uint64_t *stamp);
weft_result weft_resources_save(weft_world *w, const weft_type *const *resources, weft_bytes *save);
weft_result weft_resources_load(weft_world *w, const weft_type *const *resources, const void *data, size_t size);
weft_result weft_replay_check_types(weft_world *w);
typedef struct weft_replay_desc { bool set_aside; bool (*look)(weft_world *w, const char *system, void *ctx); void *ctx;
    const char *call; } weft_replay_desc;
weft_result weft_replay_begin(weft_world *w, const weft_replay_desc *desc);
weft_result weft_replay_look(weft_world *w);
weft_result weft_replay_end(weft_world *w);
bool weft_is_replaying(const weft_world *w);
weft_result weft_values_hash(const weft_world *w, const weft_type *type, const void *values, uint32_t count, uint64_t
    *hash);
weft_result weft_values_copy(const weft_world *w, const weft_type *type, void *to, const void *from, uint32_t count);
weft_result weft_values_drop(const weft_world *w, const weft_type *type, void *values, uint32_t count);
uint64_t weft_checksum(const void *data, size_t size);
weft_result weft_resource_set_raw(weft_world *w, const weft_type *type, const void *value);
weft_result weft_resource_add_raw(weft_world *w, const weft_type *type);
const void *weft_resource_raw(const weft_world *w, const weft_type *type);
void *weft_resource_mut_raw(weft_world *w, const weft_type *type);
weft_result weft_resource_remove_raw(weft_world *w, const weft_type *type);
typedef struct weft_checkpoint weft_checkpoint;
weft_result weft_world_hash(weft_world *w, uint64_t *hash);
weft_checkpoint *weft_checkpoint_create(weft_world *w);
weft_result weft_checkpoint_save(weft_checkpoint *checkpoint);
weft_result weft_checkpoint_restore(weft_checkpoint *checkpoint);
weft_result weft_rollback(weft_checkpoint *checkpoint);
weft_result weft_checkpoints_mark_stale(weft_world *w);
void weft_checkpoint_destroy(weft_checkpoint *checkpoint);
typedef struct weft_sync_desc { uint32_t steps; void (*before_step)(weft_world *w, uint32_t index, void *ctx); void
    *ctx; } weft_sync_desc;
weft_result weft_sync_test(weft_world *w, const weft_sync_desc *desc);
typedef struct weft_system_desc { const char *name; weft_phase phase; void (*run)(weft_world *w, double dt, void *ctx);
    weft_query *query; void (*each)(weft_span *span, double dt, void *ctx); bool parallel; const char
    *before[WEFT_MAX_TERMS], *after[WEFT_MAX_TERMS]; void *ctx; weft_condition run_if; bool replace; const weft_type
    *receives[WEFT_MAX_TERMS]; const weft_type *reads[WEFT_MAX_TERMS], *writes[WEFT_MAX_TERMS]; bool structural;
    uint32_t rows_per_job; } weft_system_desc;
weft_result weft_system_add(weft_world *w, const weft_system_desc *desc);
weft_result weft_system_remove(weft_world *w, const char *name);
weft_result weft_schedule_check(weft_world *w);
weft_result weft_startup(weft_world *w);
weft_result weft_update(weft_world *w, double dt);
weft_result weft_update_frame(weft_world *w, double dt);
weft_result weft_step(weft_world *w);
weft_result weft_shutdown(weft_world *w);
typedef struct weft_time { double timestep; uint64_t step; uint64_t frame; double elapsed; double fraction; double
    dropped; double pending; } weft_time;
weft_time weft_world_time(const weft_world *w);
typedef weft_result weft_plugin_fn(weft_world *w, void *ctx);
weft_result weft_plugin_add(weft_world *w, weft_plugin_fn *plugin, void *ctx);
typedef int weft_schedule_break;
enum { WEFT_BREAK_NONE, WEFT_BREAK_PHASE, WEFT_BREAK_STRUCTURAL, WEFT_BREAK_UNDECLARED, WEFT_BREAK_CONDITION,
    WEFT_BREAK_CONFLICT, WEFT_BREAK_SHARED_QUERY };
typedef struct weft_schedule_entry { const char *name; weft_phase phase; uint32_t group; bool declared, parallel,
    structural; const weft_type *const *reads, *const *writes, *const *receives; const char *next; weft_schedule_break
    break_after; const weft_type *conflict_type; const char *conflict_system; } weft_schedule_entry;
typedef bool weft_schedule_fn(const weft_schedule_entry *entry, void *ctx);
weft_result weft_schedule_each(weft_world *w, weft_schedule_fn *visit, void *ctx);
size_t weft_schedule_text(weft_world *w, char *text, size_t capacity);
typedef struct weft_sort_desc { const weft_type *by; const char *field; double (*key)(const void *value, void *ctx);
    void *ctx; bool descending; bool new_keys; } weft_sort_desc;
weft_ids weft_query_sorted(weft_query *query, const weft_sort_desc *desc);
typedef int weft_state_action;
enum { WEFT_STATE_DEFAULT, WEFT_STATE_KEEP, WEFT_STATE_PAUSE, WEFT_STATE_RESUME, WEFT_STATE_DISABLE, WEFT_STATE_ENABLE,
    WEFT_STATE_DESPAWN, WEFT_STATE_RESTORE = 8 };
typedef void weft_state_fn(weft_world *w, const char *state, void *ctx);
typedef struct weft_state_desc { const char *name; weft_state_action on_enter, on_exit, on_blur, on_focus; weft_state_fn
    *entered, *exited, *blurred, *focused; void *ctx; bool replace; bool repeatable; } weft_state_desc;
const weft_type *weft_state_create(weft_world *w, const weft_state_desc *desc);
weft_result weft_state_push(weft_world *w, const char *name);
weft_result weft_state_pop(weft_world *w);
const char *weft_state_peek(const weft_world *w);
bool weft_state_is(const weft_world *w, const char *name);
typedef struct weft_on_state_enter { const char *state, *other; } weft_on_state_enter;
typedef struct weft_on_state_exit { const char *state, *other; } weft_on_state_exit;
typedef struct weft_on_state_blur { const char *state, *other; } weft_on_state_blur;
typedef struct weft_on_state_focus { const char *state, *other; } weft_on_state_focus;
typedef struct weft_system_info { const char *name; weft_phase phase; uint64_t runs; double last_seconds, total_seconds;
    void *ctx; } weft_system_info;
bool weft_system_at(const weft_world *w, uint32_t index, weft_system_info *info);
weft_result weft_timing_set_enabled(weft_world *w, bool enabled);
typedef struct weft_profiler { void (*begin)(const char *system, void *ctx); void (*end)(const char *system, void *ctx);
    void *ctx; } weft_profiler;
weft_result weft_profiler_set(weft_world *w, const weft_profiler *profiler);
weft_result weft_trace_start(weft_world *w, uint32_t capacity);
weft_result weft_trace_stop(weft_world *w, weft_bytes *json);
typedef struct weft_tracker weft_tracker;
typedef struct weft_change { weft_entity entity; const void *before, *now; uint32_t before_count, now_count; }
    weft_change;
weft_tracker *weft_tracker_create_raw(weft_query *query, const weft_type *type);
const weft_change *weft_tracker_poll(weft_tracker *tracker, uint32_t *count);
void weft_tracker_destroy(weft_tracker *tracker);
enum { WEFT_MAX_WORKERS = 256 };
typedef void weft_task_fn(void *task, uint32_t index);
typedef struct weft_task_system { void *(*enqueue)(weft_task_fn *run, void *task, uint32_t count, void *ctx); void
    (*wait)(void *ticket, void *ctx); void *ctx; } weft_task_system;
typedef struct weft_world_desc { double timestep; uint32_t max_entities; uint32_t max_fixed_steps; uint32_t workers;
    uint64_t seed; weft_allocator allocator; weft_error_handler on_error; weft_task_system tasks; void
    (*frame)(weft_world *w, double dt, void *ctx); void *ctx; bool auto_compact; bool catch_up; } weft_world_desc;
typedef struct weft_stats { uint32_t entities; uint32_t archetypes; uint32_t components; uint32_t systems; size_t bytes;
    } weft_stats;
weft_world *weft_world_create(const weft_world_desc *desc);
weft_world *weft_world_create_abi(const weft_world_desc *desc, uint32_t abi);
void weft_world_destroy(weft_world *w);
weft_stats weft_world_stats(const weft_world *w);
weft_result weft_world_check(weft_world *w);
bool weft_world_failed(const weft_world *w);
weft_result weft_world_recover(weft_world *w);
void *weft_world_resize(weft_world *w, void *block, size_t old_size, size_t new_size, size_t align);
weft_result weft_world_report(weft_world *w, weft_result code, weft_entity entity, const char *message);
weft_result weft_error_handler_set(weft_world *w, const weft_error_handler *handler);
const weft_error *weft_last_error(const weft_world *w);
void weft_bytes_free(weft_world *w, weft_bytes *bytes);
weft_result weft_reserve(weft_world *w, uint32_t count, const weft_type *const *types, size_t type_count);
weft_result weft_clear_entities(weft_world *w);
weft_result weft_compact(weft_world *w, uint32_t *pruned, uint32_t *shrunk);
void weft_defer(weft_world *w);
weft_result weft_commit(weft_world *w);
bool weft_may_set_up(const weft_world *w);
bool weft_is_staging(const weft_world *w);
typedef struct weft_lua_signals_ { int32_t news; bool interpreted; } weft_lua_signals_;
typedef struct weft_lua_copy_ { int32_t to, from; } weft_lua_copy_;
typedef struct weft_lua_boxes_ { int32_t *free; int32_t free_count, made; int32_t dropped; struct { weft_lua_copy_
    *items; uint32_t count, capacity; } copies; } weft_lua_boxes_;
typedef struct weft_lua_event_ { double entity; int32_t kind; } weft_lua_event_;
typedef struct weft_lua_rows_ { weft_archetype *archetype; uint32_t first_row, count; } weft_lua_rows_;
typedef struct weft_lua_mailbox_ { weft_world *world; weft_lua_signals_ *signals; int32_t id; bool holds_scope; bool
    is_reading_save; weft_lua_boxes_ boxes; void (*forward)(int32_t id, int32_t kind, double entity); struct {
    weft_lua_event_ *items; uint32_t count, capacity; } events; struct { weft_lua_rows_ *items; uint32_t count,
    capacity; } rows; struct { double *items; uint32_t count, capacity; } ids; struct { uint32_t *items; uint32_t count,
    capacity; } waves; } weft_lua_mailbox_;
void weft_lua_destroy_(weft_lua_mailbox_ *mailbox);
bool weft_lua_hold_(weft_world *w);
void weft_lua_release_(weft_world *w);
typedef struct weft_lua_box_type_ { weft_lua_mailbox_ *mailbox; uint32_t offset; } weft_lua_box_type_;
weft_result weft_lua_register_boxed_(weft_lua_box_type_ *type, weft_type_desc *desc, int32_t default_box);
bool weft_lua_reserve_boxes_(weft_lua_mailbox_ *mailbox, int32_t count);
void weft_lua_supply_(weft_world *w, weft_entity e, const weft_type *type, const void *value);
void weft_lua_overwrite_sparse_(weft_world *w, weft_entity e, const weft_type *type, const void *value);
void weft_lua_write_string_(weft_world *w, const char **place, const char *text);
void weft_lua_set_at_once_(weft_lua_mailbox_ *mailbox, weft_entity e, const weft_type *type, const void *value);
void weft_lua_add_(weft_lua_mailbox_ *mailbox, weft_entity e, const weft_type *type);
void weft_lua_remove_(weft_lua_mailbox_ *mailbox, weft_entity e, const weft_type *type, weft_entity target);
int32_t weft_lua_box_to_set_(weft_lua_mailbox_ *mailbox, weft_entity e, const weft_type *type, bool at_once);
uint32_t weft_lua_next_wave_(const weft_world *w);
void weft_lua_expect_(weft_world *w, weft_entity e, bool may_return);
enum { WEFT_LUA_SPAWN_, WEFT_LUA_DESPAWN_, WEFT_LUA_PRIVATE_DESPAWN_ };
weft_result weft_lua_relay_(weft_lua_mailbox_ *mailbox, weft_entity address, int32_t kind, bool on);
bool weft_lua_in_use_(const weft_world *w, weft_entity e);
bool weft_lua_is_unfilled_(const weft_world *w, weft_entity e);
weft_entity weft_lua_spawn_(weft_lua_mailbox_ *mailbox, weft_entity at, const weft_value *values, int32_t count, bool
    markers);
bool weft_lua_despawn_(weft_lua_mailbox_ *mailbox, weft_entity e);
void weft_lua_despawn_tree_(weft_lua_mailbox_ *mailbox, weft_entity e);
bool weft_lua_commit_may_emit_(const weft_world *w);
bool weft_lua_run_may_emit_(const weft_world *w);
typedef struct weft_lua_inbox_ { const weft_type *type; const uint8_t *events; int32_t count; } weft_lua_inbox_;
typedef struct weft_lua_receiver_ { weft_lua_inbox_ inboxes[WEFT_MAX_TERMS]; void *system; } weft_lua_receiver_;
void weft_lua_receiver_open_(weft_lua_receiver_ *receiver, weft_world *w, const char *name);
void weft_lua_receiver_close_(weft_lua_receiver_ *receiver, weft_world *w);
int32_t weft_lua_inbox_count_(weft_world *w, const char *name, const weft_type *type);
bool weft_lua_is_received_(const weft_world *w, const weft_type *type);
bool weft_lua_post_(weft_world *w, const weft_type *type, const void *event);
typedef struct weft_lua_loop_ { double archetype_id; int32_t first_row; bool is_whole; weft_archetype *archetype;
    weft_cursor cursor; weft_cursor guard; } weft_lua_loop_;
void weft_lua_loop_open_(weft_lua_loop_ *loop, weft_query *guard, weft_query *query, bool is_grouped, int64_t group);
int32_t weft_lua_loop_next_(weft_lua_loop_ *loop);
void weft_lua_loop_close_(weft_lua_loop_ *loop);
void weft_lua_loop_abandon_(weft_lua_loop_ *loop);
typedef struct weft_lua_view_ { const weft_world *world; void *column; void *data; } weft_lua_view_;
bool weft_lua_view_open_(weft_lua_view_ *view, const weft_world *w, const weft_archetype *archetype, const weft_type
    *type);
bool weft_lua_view_holds_(const weft_lua_view_ *view);
bool weft_lua_view_holds_mut_(const weft_lua_view_ *view);
const int32_t *weft_lua_count_place_(const weft_archetype *archetype);
void *weft_lua_column_place_(const weft_archetype *archetype, const weft_type *type);
int32_t weft_lua_list_matches_(weft_query *query, const char *call, int64_t *ids, int32_t room);
double weft_lua_via_(weft_query *query, uint32_t term, weft_entity e);
typedef struct weft_lua_order_ { const int64_t *ids; int32_t count; } weft_lua_order_;
void weft_lua_sort_(weft_lua_order_ *order, weft_query *query, const weft_sort_desc *desc);
void weft_lua_sort_by_keys_(weft_lua_order_ *order, weft_query *query, const weft_sort_desc *desc, const int64_t *ids,
    const double *keys, int32_t count);
typedef struct weft_lua_changes_ { const weft_change *items; } weft_lua_changes_;
int32_t weft_lua_poll_(weft_lua_changes_ *changes, weft_tracker *tracker);
weft_query *weft_lua_keep_query_(weft_query *query);
void weft_lua_let_go_of_query_(weft_query *query);
typedef struct weft_lua_visitor_ { bool (*visit)(double step, const char *system, void *ctx); void *ctx; }
    weft_lua_visitor_;
bool weft_lua_visit_moment_(weft_world *w, struct weft_moment moment, void *visitor);
bool weft_lua_prefab_has_(const weft_prefab *prefab, const weft_type *type);
bool weft_lua_prefab_part_lacks_(const weft_prefab *prefab, const char *label, const weft_type *type);
bool weft_lua_prefab_emits_midway_(const weft_prefab *prefab);
weft_entity weft_lua_spawn_prefab_(weft_lua_mailbox_ *mailbox, const weft_prefab *prefab, const weft_value *values,
    int32_t count);
void weft_lua_prefab_mend_fields_(weft_prefab *prefab);
void weft_lua_prefab_mend_(weft_prefab *prefab, const weft_type *type, uint32_t offset, uint32_t size);
typedef int weft_lua_saving_;
enum { WEFT_LUA_ASKING_, WEFT_LUA_LISTING_, WEFT_LUA_SERVING_ };
typedef struct weft_lua_saved_type_ { weft_lua_box_type_ boxed; bool is_boxed; uint32_t size; weft_lua_saving_ mode;
    bool (*ask)(const void *value, weft_write_fn *write, void *sink, void *ctx); void *ask_ctx; struct { unsigned char
    *items; uint32_t count, capacity; } listed; const unsigned char *values, *bytes; const double *starts; uint32_t
    count, served; bool is_stale; bool refused_text; } weft_lua_saved_type_;
bool weft_lua_save_value_(const void *value, weft_write_fn *write, void *sink, void *type);
bool weft_lua_load_value_(void *value, const void *data, size_t size, void *type);
void weft_lua_unlist_(weft_lua_saved_type_ *type);
weft_result weft_lua_save_begin_(weft_world *w, const weft_save_desc *desc, bool may_be_in_step);
void weft_lua_save_end_(weft_query *filter);
size_t weft_lua_save_into_(weft_world *w, const weft_save_desc *desc, void *room, size_t capacity);
weft_result weft_lua_save_bytes_(weft_world *w, const weft_save_desc *desc, weft_bytes *save);
typedef struct weft_lua_sieve_ { const weft_type *const *excluded; uint32_t excluded_count; bool has_layers; uint32_t
    layers; bool keeps_none; } weft_lua_sieve_;
bool weft_lua_sieve_keeps_(const weft_world *w, weft_entity e, void *sieve);
typedef struct weft_lua_load_ { weft_document document; const char *prefab; const weft_type **types; const char
    **dropped; uint32_t dropped_count; weft_entity *new_ids; } weft_lua_load_;
weft_lua_load_ *weft_lua_load_open_(weft_world *w, const void *data, size_t size);
weft_lua_load_ *weft_lua_load_open_document_(weft_world *w, const weft_document *document);
void weft_lua_pack_(weft_world *w, const weft_type *type, const void *value, void *packed);
weft_result weft_lua_load_plan_(weft_lua_load_ *load, const weft_load_desc *desc);
void weft_lua_load_mend_(weft_lua_load_ *load, weft_document_column *column, uint32_t top, uint32_t second, uint32_t
    size);
bool weft_lua_is_unsafe_nan_(uint8_t top, uint8_t second, uint32_t size);
weft_result weft_lua_load_finish_(weft_lua_load_ *load);
weft_prefab *weft_lua_load_make_prefab_(weft_lua_load_ *load, weft_lua_mailbox_ *mailbox);
void weft_lua_load_close_(weft_lua_load_ *load);
void weft_lua_list_rows_(weft_span *span, void *mailbox);
void weft_lua_list_sources_(weft_lua_mailbox_ *mailbox, weft_entity target, const weft_type *type);
void weft_lua_list_tree_(weft_lua_mailbox_ *mailbox, weft_entity root, const weft_type *type);
enum { WEFT_LUA_MOST_LISTED_ = 128 };
enum { WEFT_LUA_UPDATE_, WEFT_LUA_UPDATE_FRAME_, WEFT_LUA_STEP_, WEFT_LUA_STARTUP_, WEFT_LUA_SHUTDOWN_,
    WEFT_LUA_PHASE_RUN_ };
typedef struct weft_lua_run_ { double dt; int32_t ids[WEFT_LUA_MOST_LISTED_]; weft_result result; uint64_t
    private_state[16]; } weft_lua_run_;
const char *weft_lua_system_add_(weft_world *w, weft_system_desc *desc, int32_t id);
weft_result weft_lua_system_move_(weft_world *w, weft_system_desc *desc);
void weft_lua_own_frame_(weft_world *w, double dt, void *ctx);
bool weft_lua_run_begin_(weft_lua_run_ *run, weft_world *w, int call, weft_phase phase, double dt);
uint32_t weft_lua_run_on_(weft_lua_run_ *run, uint32_t done);
void weft_lua_run_finish_(weft_lua_run_ *run);
void weft_lua_run_blame_(weft_lua_run_ *run, uint32_t listed);
bool weft_lua_run_holds_(weft_lua_run_ *run, uint32_t listed, const weft_clause_ *clause, uint32_t at);
weft_phase weft_lua_next_phase_off_(const weft_world *w, weft_phase after);
typedef weft_result weft_lua_step_fn_(weft_world *w, uint32_t index, void *ctx);
weft_result weft_lua_sync_test_(weft_world *w, uint32_t steps, weft_lua_step_fn_ *take_step, void *ctx);
weft_result weft_lua_replace_transforms_(weft_world *w, const void *defaults, const weft_type *relative);
]]
