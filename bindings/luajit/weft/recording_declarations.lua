-- Generated from include/weft/recording.h by generate.lua. Do not edit.
return [[
enum { WEFT_RECORDING_VERSION = 1 };
enum { WEFT_MAX_INPUT_BYTES = (1 << 20) };
typedef struct weft_recording weft_recording;
typedef struct weft_recording_host { weft_result (*step)(weft_world *w, void *ctx); weft_result (*hash)(weft_world *w,
    uint64_t *hash, void *ctx); weft_result (*save)(weft_world *w, weft_bytes *save, void *ctx); weft_result
    (*save_inputs)(weft_world *w, weft_bytes *save, void *ctx); weft_result (*load)(weft_world *w, const void *data,
    size_t size, void *ctx); weft_result (*load_inputs)(weft_world *w, const void *data, size_t size, void *ctx); void
    *ctx; } weft_recording_host;
typedef struct weft_recording_desc { const weft_type *inputs[WEFT_MAX_TERMS]; const char *path; uint32_t keyframe_steps;
    size_t max_bytes; bool unmarked_writes; weft_error_handler on_stop; weft_recording_host host; } weft_recording_desc;
weft_recording *weft_recording_start(weft_world *w, const weft_recording_desc *desc);
weft_recording *weft_recording_open(weft_world *w, const char *path);
typedef struct weft_recording_open_desc { bool (*progress)(uint64_t done, uint64_t total, void *ctx); void *ctx;
    weft_recording_host host; } weft_recording_open_desc;
weft_recording *weft_recording_open_with(weft_world *w, const char *path, const weft_recording_open_desc *desc);
weft_result weft_recording_close(weft_recording *recording);
bool weft_may_be_recording(const void *start, size_t size);
typedef struct weft_steps { uint64_t first, last; } weft_steps;
weft_steps weft_recording_steps(const weft_recording *recording);
weft_result weft_recording_seek(weft_recording *recording, uint64_t step);
bool weft_recording_is_replaying(const weft_recording *recording);
typedef struct weft_moment { uint64_t step; const char *system; } weft_moment;
typedef struct weft_scan_desc { bool (*visit)(weft_world *w, weft_moment moment, void *ctx); void *ctx; weft_steps
    steps; } weft_scan_desc;
weft_result weft_recording_scan(weft_recording *recording, const weft_scan_desc *desc);
typedef struct weft_history_desc { weft_entity entity; const weft_type *type; const char *field; weft_steps steps; bool
    (*visit)(weft_moment moment, const weft_change *change, void *ctx); void *ctx; } weft_history_desc;
weft_result weft_recording_history(weft_recording *recording, const weft_history_desc *desc);
typedef struct weft_find_desc { bool (*test)(weft_world *w, void *ctx); void *ctx; weft_steps steps; } weft_find_desc;
weft_result weft_recording_find(weft_recording *recording, const weft_find_desc *desc, weft_moment *found);
typedef struct weft_recording_info { uint32_t version, keyframe_steps; double timestep; const weft_type *const *inputs;
    size_t bytes; uint64_t file_bytes; bool is_cut; const char *stopped_by; } weft_recording_info;
weft_recording_info weft_recording_describe(const weft_recording *recording);
typedef struct weft_step_info { uint64_t hash; bool has_hash; bool has_keyframe; bool was_changed; } weft_step_info;
bool weft_recording_describe_step(const weft_recording *recording, uint64_t step, weft_step_info *info);
weft_result weft_recording_keyframe(weft_recording *recording, uint64_t step, weft_bytes *save);
weft_result weft_recording_step_inputs(weft_recording *recording, uint64_t step, weft_bytes *save);
]]
