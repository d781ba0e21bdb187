/* Parsing the body of a struct, in C or C++. The compiler has accepted the text, so this only has to tell the members
 * that take room from all else. Most words of C++ are good names in C, and count only where no name can stand. */
#include "type/members.h"

#include "type/constant.h"

#define QUALIFIER_WORDS "const volatile restrict __restrict __restrict__ _Nullable _Nonnull __extension__"
#define CALLING_WORDS "__cdecl __stdcall __fastcall __vectorcall"
#define INTEGER_WORDS "signed unsigned short long int char"
#define NO_MEMBER_WORDS "static typedef inline _Static_assert"
#define NO_MEMBER_FIRST_WORDS "using friend template constexpr consteval explicit virtual operator static_assert ~"

typedef struct member_parser {
    wf_heap *heap;
    wf_arena *arena;
    wf_token at;
    const char *declaration; /* the start of the latest one */
    wf_map local_types;      /* those that the text defines, as members, by the hash of the name */
    const wf_member *latest;
    uint32_t depth;
    bool out_of_memory;
} member_parser;

/* What comes before the declarators. */
typedef struct specifiers {
    wf_member member;
    bool has_type, is_const, is_signed, is_unsigned, is_short, is_char;
    uint32_t longs;
    bool has_tag, is_no_member;
} specifiers;

static void next_token(member_parser *p) { p->at = wf_token_after(p->at); }

static bool take_token(member_parser *p, const char *choices) {
    if (!wf_token_among(p->at, choices)) return false;
    next_token(p);
    return true;
}

static wf_member *keep_member(member_parser *p, const wf_member *member) {
    wf_member *kept = wf_arena_take(p->heap, p->arena, sizeof *kept, _Alignof(wf_member));
    if (kept) *kept = *member;
    p->out_of_memory |= !kept;
    return kept;
}

static bool define_local_type(member_parser *p, wf_token name, const wf_member *type) {
    const wf_member *kept = keep_member(p, type);
    p->out_of_memory |= !wf_map_room(p->heap, &p->local_types);
    if (!p->out_of_memory)
        wf_map_replace(&p->local_types, wf_hash_bytes(name.start, name.length), wf_from_pointer(kept));
    return !p->out_of_memory;
}

static bool find_scalar_word(wf_token word, weft_scalar *scalar) {
    static const char *const spellings[] = {
        [WEFT_SCALAR_BOOL] = "bool _Bool",     [WEFT_SCALAR_CHAR] = "char",
        [WEFT_SCALAR_INT8] = "int8_t",         [WEFT_SCALAR_UINT8] = "uint8_t char8_t",
        [WEFT_SCALAR_INT16] = "int16_t short", [WEFT_SCALAR_UINT16] = "uint16_t char16_t",
        [WEFT_SCALAR_INT32] = "int32_t int",   [WEFT_SCALAR_UINT32] = "uint32_t char32_t",
        [WEFT_SCALAR_INT64] = "int64_t",       [WEFT_SCALAR_UINT64] = "uint64_t",
        [WEFT_SCALAR_FLOAT] = "float",         [WEFT_SCALAR_DOUBLE] = "double",
        [WEFT_SCALAR_ENTITY] = "weft_entity"};
    for (size_t i = 0; i < WF_COUNT(spellings); i++) {
        if (!wf_token_among(word, spellings[i])) continue;
        *scalar = (weft_scalar)i;
        return true;
    }
    return false;
}

static bool take_attribute(member_parser *p, wf_member *member) {
    wf_token after = wf_token_after(p->at);
    if (wf_token_is(p->at, "[") && wf_token_is(after, "[")) {
        member->attributed = true;
        p->at = wf_token_past(p->at);
        return true;
    }
    if (!wf_token_is(after, "(") || !wf_token_among(p->at, "_Alignas alignas __attribute__ __attribute __declspec"))
        return false;
    uint32_t align = wf_token_among(p->at, "_Alignas alignas") ? wf_constant_in(after) : 0;
    if (!align || align > WEFT_MAX_ALIGN || align & (align - 1))
        member->attributed = true;
    else
        member->align = WF_MAX(member->align, align);
    p->at = wf_token_past(after);
    return true;
}

static void take_attributes(member_parser *p, wf_member *member) {
    while (take_attribute(p, member)) continue;
}

/* By how many a token opens, or closes, lists of template arguments. */
static int angles_opened_by(wf_token token) {
    return wf_token_is(token, "<") ? 1 : wf_token_is(token, ">") ? -1 : wf_token_is(token, ">>") ? -2 : 0;
}

/* A name with its namespaces and template arguments. */
static wf_token take_type_name(member_parser *p) {
    take_token(p, "::");
    wf_token name = {p->at.start, 0};
    do {
        if (!wf_token_is_word(p->at)) break;
        wf_token last = p->at;
        next_token(p);
        for (int64_t open = 0; p->at.length && (open > 0 || wf_token_is(p->at, "<")); next_token(p)) {
            open += angles_opened_by(p->at);
            last = p->at = wf_token_closing(p->at);
        }
        name.length = (size_t)(last.start - name.start) + last.length;
    } while (take_token(p, "::"));
    return name;
}

static void classify_type_name(const member_parser *p, wf_token name, wf_member *member) {
    wf_token word = wf_token_at(name.start);
    const wf_member *local = wf_to_pointer(wf_map_get(&p->local_types, wf_hash_bytes(word.start, word.length)));
    if (local) {
        member->form = word.length == name.length ? local->form : WF_FORM_OBSCURE;
        member->scalar = local->scalar;
        member->inner = local->inner;
        member->is_union |= local->is_union && word.length == name.length;
        return;
    }
    word = wf_token_past_std(word);
    bool is_one_word = word.start + word.length == name.start + name.length;
    if (is_one_word && find_scalar_word(word, &member->scalar))
        member->form = WF_FORM_SCALAR;
    else if (is_one_word && wf_token_among(word, "size_t ssize_t ptrdiff_t intptr_t uintptr_t wchar_t"))
        member->form = WF_FORM_VARYING;
    else
        member->form = WF_FORM_NAMED;
}

/* An enum that is based on one word such as `uint8_t` is that scalar. */
static void take_enum_base(member_parser *p, wf_member *member) {
    wf_member base = {0};
    next_token(p);
    classify_type_name(p, take_type_name(p), &base);
    if (base.form != WF_FORM_SCALAR || !wf_token_is(p->at, "{")) return;
    member->form = WF_FORM_SCALAR;
    member->scalar = base.scalar;
}

static bool parse_body(member_parser *p, wf_token name, const wf_member **first);

/* From `struct`, `class`, `union` or `enum` on. */
static bool parse_tagged_type(member_parser *p, specifiers *s) {
    wf_member *member = &s->member, head = {0};
    wf_form form = wf_token_is(p->at, "enum")    ? WF_FORM_ENUM
                   : wf_token_is(p->at, "union") ? WF_FORM_UNION
                                                 : WF_FORM_STRUCT;
    next_token(p);
    if (form == WF_FORM_ENUM) take_token(p, "class struct");
    take_attributes(p, &head);
    wf_token tag = take_type_name(p);
    s->has_tag = tag.length != 0;
    if (s->has_tag) member->type = tag;
    bool has_base = wf_token_is(p->at, ":") && !strchr("0123456789", *wf_token_after(p->at).start);
    member->form = form;
    member->is_union = form == WF_FORM_UNION;
    if (has_base && form == WF_FORM_ENUM) take_enum_base(p, member);
    while (has_base && p->at.length && !wf_token_among(p->at, "{ ;")) next_token(p);
    if (!wf_token_is(p->at, "{")) {
        if (form != WF_FORM_ENUM) classify_type_name(p, tag, member);
        return s->has_tag;
    }
    if (form == WF_FORM_ENUM)
        p->at = wf_token_past(p->at);
    else if (!parse_body(p, tag, &member->inner))
        return false;
    if (wf_token_among(p->at, "__attribute__ __attribute")) take_attributes(p, &head);
    if (form != WF_FORM_ENUM && (has_base || head.attributed || head.align)) member->form = WF_FORM_OBSCURE;
    return !s->has_tag || define_local_type(p, tag, member);
}

static void take_integer_word(member_parser *p, specifiers *s) {
    s->is_signed |= wf_token_is(p->at, "signed");
    s->is_unsigned |= wf_token_is(p->at, "unsigned");
    s->is_short |= wf_token_is(p->at, "short");
    s->is_char |= wf_token_is(p->at, "char");
    s->longs += wf_token_is(p->at, "long");
    if (s->is_char)
        s->member.scalar = s->is_unsigned ? WEFT_SCALAR_UINT8 : s->is_signed ? WEFT_SCALAR_INT8 : WEFT_SCALAR_CHAR;
    else if (s->is_short)
        s->member.scalar = s->is_unsigned ? WEFT_SCALAR_UINT16 : WEFT_SCALAR_INT16;
    else if (s->longs)
        s->member.scalar = s->is_unsigned ? WEFT_SCALAR_UINT64 : WEFT_SCALAR_INT64;
    else
        s->member.scalar = s->is_unsigned ? WEFT_SCALAR_UINT32 : WEFT_SCALAR_INT32;
    next_token(p);
}

/* One of the words that can be combined to make a type, as in `unsigned long` or `double _Complex`. */
static bool take_type_word(member_parser *p, specifiers *s) {
    wf_token word = p->at;
    if (wf_token_among(word, INTEGER_WORDS)) {
        take_integer_word(p, s);
    } else if (take_token(p, "double")) {
        s->member.scalar = WEFT_SCALAR_DOUBLE;
    } else if (take_token(p, "_Complex __int128 __int64")) {
        s->member.form = WF_FORM_OBSCURE;
    } else if (!s->has_type && take_token(p, "float")) {
        s->member.scalar = WEFT_SCALAR_FLOAT;
    } else if (wf_token_among(word, "_Atomic _BitInt typeof __typeof__ __typeof decltype") &&
               (*word.start == '_' || !s->has_type)) {
        next_token(p);
        if (wf_token_is(p->at, "(")) p->at = wf_token_past(p->at);
        s->member.form = WF_FORM_OBSCURE;
    } else {
        return false;
    }
    if (!s->has_type) s->member.type = word;
    s->member.type.length = (size_t)(word.start - s->member.type.start) + word.length;
    return true;
}

static bool parse_specifiers(member_parser *p, specifiers *s) {
    for (;;) {
        s->is_const |= wf_token_is(p->at, "const");
        s->is_no_member =
            wf_token_among(p->at, NO_MEMBER_WORDS) || (!s->has_type && wf_token_among(p->at, NO_MEMBER_FIRST_WORDS));
        if (s->is_no_member) return true;
        if (take_token(p, QUALIFIER_WORDS) || take_attribute(p, &s->member)) continue;
        if (!s->has_type && take_token(p, "mutable typename")) continue;
        if (take_type_word(p, s)) {
            s->has_type = true;
            continue;
        }
        /* After a bare `_Atomic`, the type's name is yet to come. */
        bool is_atomic = wf_token_is(s->member.type, "_Atomic") && wf_token_is_word(p->at) &&
                         !wf_token_among(wf_token_after(p->at), "; , [");
        if (s->has_type && !is_atomic) break;
        s->has_type = true;
        s->member.type = p->at;
        if (wf_token_among(p->at, "struct class union enum")) {
            if (!parse_tagged_type(p, s)) return false;
        } else {
            s->member.type = take_type_name(p);
            if (!s->member.type.length) return false;
            classify_type_name(p, s->member.type, &s->member);
        }
        if (is_atomic) s->member.form = WF_FORM_OBSCURE;
    }
    if (s->longs == 1 && s->member.form == WF_FORM_SCALAR) s->member.form = WF_FORM_VARYING;
    return true;
}

/* A function, a static member, an alias or an assertion. An alias hides any registered type of its name. */
static bool skip_declaration(member_parser *p) {
    bool is_alias = false;
    for (wf_token before = p->at; p->at.length && !wf_token_is(p->at, "}");) {
        is_alias |= wf_token_among(p->at, "typedef using");
        if (is_alias && wf_token_is_word(before) && wf_token_among(p->at, "; , [ =") &&
            !define_local_type(p, before, &(wf_member){.form = WF_FORM_OBSCURE}))
            return false;
        before = p->at;
        p->at = wf_token_past(p->at);
        if (wf_token_is(before, ";")) return true;
        bool starts_another = wf_token_is_word(p->at) || wf_token_among(p->at, "~ [ } ::");
        if (wf_token_is(before, "{") && starts_another && !is_alias) return true;
    }
    return false;
}

/* An initialiser, or a bit-field's width. A `<` right after a name is taken to open a template's arguments. */
static bool skip_value(member_parser *p) {
    int64_t open = 0;
    for (wf_token before = p->at; p->at.length && !wf_token_is(p->at, ";"); p->at = wf_token_past(p->at)) {
        if (!open && wf_token_is(p->at, ",")) break;
        bool touches_name = wf_token_is_word(before) && before.start + before.length == p->at.start;
        int angles = angles_opened_by(p->at);
        if (angles > 0 ? touches_name : open > 0) open = WF_MAX(open + angles, 0);
        before = p->at;
    }
    return !open;
}

static uint32_t take_stars(member_parser *p, wf_member *member) {
    uint32_t stars = 0;
    for (;;) {
        if (take_token(p, "*"))
            stars++;
        else if (!take_token(p, QUALIFIER_WORDS " " CALLING_WORDS) && !take_attribute(p, member))
            return stars;
    }
}

static bool take_lengths(member_parser *p, wf_member *member) {
    for (take_attributes(p, member); wf_token_is(p->at, "["); take_attributes(p, member)) {
        if (member->rank == WF_MAX_RANK) return false;
        if (wf_token_is(wf_token_after(p->at), "]")) member->form = WF_FORM_FLEXIBLE;
        member->lengths[member->rank++] = wf_constant_in(p->at);
        p->at = wf_token_past(p->at);
    }
    return true;
}

static bool starts_function(wf_token name) {
    wf_token after = wf_token_after(name);
    if (wf_token_is(name, "operator"))
        return !wf_token_among(after, "; , [ :") || wf_token_among(wf_token_after(after), "( ]");
    return wf_token_is_word(name) && wf_token_is(after, "(");
}

/* `member` starts as a copy of the specifiers'. Stops early at what proves to be a function. */
static bool parse_declarator(member_parser *p, specifiers *s, wf_member *member) {
    uint32_t stars = take_stars(p, member), brackets = 0;
    bool is_reference = take_token(p, "& &&");
    for (; take_token(p, "("); brackets++)
        if (!take_stars(p, member)) return false;
    if (stars || brackets) {
        bool is_char = member->form == WF_FORM_SCALAR && member->scalar == WEFT_SCALAR_CHAR;
        member->scalar = is_char && s->is_const && stars == 1 && !brackets ? WEFT_SCALAR_STRING : WEFT_SCALAR_POINTER;
        member->form = WF_FORM_SCALAR;
    }
    s->is_no_member = starts_function(p->at);
    if (s->is_no_member) return true;
    if (wf_token_is_word(p->at)) {
        member->name = p->at;
        next_token(p);
    }
    if (is_reference || !take_lengths(p, member)) return false;
    for (; brackets; brackets--) {
        if (!take_token(p, ")")) return false;
        while (wf_token_among(p->at, "( [ noexcept")) p->at = wf_token_past(p->at);
    }
    take_attributes(p, member);
    if (wf_token_is(p->at, ":")) member->form = WF_FORM_BIT_FIELD;
    if (!member->name.length && member->form != WF_FORM_BIT_FIELD) return false;
    return !wf_token_among(p->at, ": = {") || skip_value(p);
}

/* `*end` is where the next member is to be linked. */
static bool append_member(member_parser *p, const wf_member *member, const wf_member ***end) {
    wf_member *kept = keep_member(p, member);
    if (!kept) return false;
    kept->earlier = p->latest;
    p->latest = **end = kept;
    *end = &kept->next;
    return true;
}

static bool parse_declaration(member_parser *p, wf_token struct_name, const wf_member ***end) {
    const char *start = p->declaration = p->at.start;
    specifiers s = {0};
    if (!parse_specifiers(p, &s)) return false;
    p->declaration = start;
    if (s.is_no_member) return skip_declaration(p);
    bool is_constructor = wf_token_is(p->at, "(") && !wf_token_is(wf_token_after(p->at), "*") &&
                          s.member.type.length == struct_name.length &&
                          memcmp(s.member.type.start, struct_name.start, struct_name.length) == 0;
    if (is_constructor) return skip_declaration(p);
    if (take_token(p, ";")) {
        if (s.has_tag || wf_token_is(s.member.type, "enum")) return true;
        return wf_token_among(s.member.type, "struct class union") && append_member(p, &s.member, end);
    }
    do {
        wf_member member = s.member;
        if (!parse_declarator(p, &s, &member)) return false;
        if (s.is_no_member) return skip_declaration(p);
        if (!append_member(p, &member, end)) return false;
    } while (take_token(p, ","));
    return take_token(p, ";");
}

static bool parse_body(member_parser *p, wf_token name, const wf_member **first) {
    if (p->depth == WF_MAX_STRUCT_DEPTH || !take_token(p, "{")) return false;
    p->depth++;
    for (const wf_member **end = first; !take_token(p, "}");) {
        if (wf_token_among(p->at, "public private protected") && wf_token_is(wf_token_after(p->at), ":"))
            p->at = wf_token_after(wf_token_after(p->at));
        else if (!take_token(p, ";") && !parse_declaration(p, name, &end))
            return false;
    }
    p->depth--;
    return true;
}

weft_result wf_members_parse(wf_heap *heap, wf_arena *arena, wf_token name, const char *text, wf_members *members) {
    member_parser p = {.heap = heap, .arena = arena, .at = wf_token_at(text), .declaration = text};
    members->first = NULL;
    bool parsed = parse_body(&p, name, &members->first);
    wf_map_free(heap, &p.local_types);
    members->latest = p.latest;
    members->unread = parsed ? p.at.start : p.declaration;
    if (p.out_of_memory) return WEFT_ERROR_MEMORY;
    return parsed && !p.at.length ? WEFT_OK : WEFT_ERROR_ARGUMENT;
}
