#include "models/libraries/mpi/fortran/text.h"

#include "models/libraries/mpi/fortran/sentinels.h"

char *fortran_text(const char *text, size_t length)
{
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    return g_strndup(length > 0 ? text : "", length);
}

void fortran_text_out(char *to, size_t length, const char *text)
{
    bool is_given = *text != FORTRAN_NO_TEXT;
    for (size_t i = 0; is_given && i < length; i++) {
        to[i] = (char)(*text != '\0' ? *text++ : ' ');
    }
}

int fortran_room_for(int characters)
{
    return characters > 0 ? MIN(characters, MPI_MAX_LIBRARY_VERSION_STRING - 1) + 1 : characters;
}

/* Up to `most` strings that lie `step` apart, or up to a blank one. */
static GStrv read_words(const char *texts, size_t length, size_t step, int most)
{
    GPtrArray *words = g_ptr_array_new();
    for (int i = 0; i < most; i++) {
        char *word = g_strchug(fortran_text(texts + (size_t)i * step, length));
        if (*word == '\0') {
            g_free(word);
            break;
        }
        g_ptr_array_add(words, word);
    }
    g_ptr_array_add(words, NULL);
    return (GStrv)g_ptr_array_free(words, FALSE);
}

GStrv fortran_commands(const char *texts, size_t length, int count)
{
    return read_words(texts, length, length, count);
}

GStrv fortran_arguments(const char *texts, size_t length)
{
    return fortran_has_no_arguments(texts) ? NULL : read_words(texts, length, length, G_MAXINT);
}

GPtrArray *fortran_argument_lists(const char *texts, size_t length, int count)
{
    if (fortran_has_no_arguments(texts)) {
        return NULL;
    }
    GPtrArray *lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (int i = 0; i < count; i++) {
        g_ptr_array_add(lists, read_words(texts + (size_t)i * length, length,
                                          (size_t)count * length, G_MAXINT));
    }
    return lists;
}
