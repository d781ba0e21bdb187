/* The everyday words that other libraries define as macros, each as something that no declaration survives. */

/* Qt */
#define slots @
#define signals @
#define emit @
#define foreach @
#define forever @

/* windows.h */
#define near @
#define far @
#define NEAR @
#define FAR @
#define min @
#define max @
#define small @
#define hyper @
#define interface @
#define pascal @
#define cdecl @
#define IN @
#define OUT @
#define OPTIONAL @
#define CONST @
#define VOID @
#define CALLBACK @
#define ERROR @
#define DELETE @
#define IGNORE @
#define ABSOLUTE @
#define RELATIVE @
#define OPAQUE @
#define TRANSPARENT @
#define TRUE @
#define FALSE @

/* Xlib */
#define None @
#define Bool @
#define Status @
#define Always @
#define True @
#define False @
#define Success @
#define Above @
#define Below @
#define Complex @
#define Convex @
#define Unsorted @
#define Expose @
#define CurrentTime @

/* complex.h */
#define I @
