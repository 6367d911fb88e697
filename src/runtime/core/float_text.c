// Floats as Rust's `Display` writes them: the fewest digits that read back as the same float, and never
// an exponent.

#include "text.h"

// digits * 10^power
typedef struct {
    int64_t digits;
    int power;
} Decimal;

// Up to this many digits, no two decimals are the same normal float.
enum { SAFE_DIGITS = 15 };

static bool reads_back(Decimal decimal, double number) {
    char text[48];
    snprintf(text, sizeof text, "%llde%d", (long long)decimal.digits, decimal.power);
    return strtod(text, NULL) == number;
}

// Takes ever more digits of the expansion, and tries the numbers on both sides of the cut, the nearer
// first. `%.*e` alone would not do: it rounds ties to even where Rust rounds them up, and at a power of
// two only the farther side may read back. Seventeen digits always suffice.
static Decimal search_expansion(double number) {
    enum { PLACES = 60 };
    char expansion[PLACES + 12];
    snprintf(expansion, sizeof expansion, "%.*e", PLACES, number);
    int exponent = (int)strtol(expansion + PLACES + 3, NULL, 10);
    // Moving the first digit onto the point puts digit n at index n.
    expansion[1] = expansion[0];
    // A normal float that needs fewer digits shows it by trailing zeros.
    int fewest = number >= 0x1p-1022 ? SAFE_DIGITS : 1;
    int64_t below = 0;
    for (int count = 1;; count++) {
        below = 10 * below + (expansion[count] - '0');
        if (count < fewest) continue;
        bool rounds_up = expansion[count + 1] >= '5';
        Decimal nearer = {below + rounds_up, exponent + 1 - count}, farther = {below + !rounds_up, nearer.power};
        if (reads_back(nearer, number)) return nearer;
        if (reads_back(farther, number)) return farther;
    }
}

static Decimal shortest(double number) {
    // The digits and the scale are exact, so their quotient is the float that the decimal would be read as.
    double scale = 1;
    for (int power = 0; power > -SAFE_DIGITS && number * scale < 1e15; power--, scale *= 10) {
        int64_t digits = (int64_t)(number * scale + 0.5);
        if ((double)digits / scale == number) return (Decimal){digits, power};
    }
    return search_expansion(number);
}

static void append_zeros(Builder *builder, int64_t count) {
    while (count-- > 0) append_byte(builder, '0');
}

static void append_decimal(Builder *builder, Decimal decimal) {
    while (decimal.power < 0 && decimal.digits % 10 == 0) decimal = (Decimal){decimal.digits / 10, decimal.power + 1};
    String digits = write_integer(decimal.digits);
    int64_t point = length_of(digits) + decimal.power, whole = clamp(point, length_of(digits));
    append_string(builder, whole > 0 ? bytes_between(digits, 0, whole) : LITERAL("0"));
    append_zeros(builder, decimal.power);
    if (decimal.power >= 0) return;
    append_byte(builder, '.');
    append_zeros(builder, -point);
    append_string(builder, bytes_between(digits, whole, length_of(digits)));
}

void append_float(Builder *builder, double number) {
    if (__builtin_isnan(number)) {
        append_string(builder, LITERAL("NaN"));
        return;
    }
    if (__builtin_signbit(number)) append_byte(builder, '-');
    if (__builtin_isinf(number)) append_string(builder, LITERAL("inf"));
    else append_decimal(builder, shortest(__builtin_fabs(number)));
}
