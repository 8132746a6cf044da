// The constants of cl_khr_fp16. They are no macros, since programs without it have the names for
// their own.
enum {
    HALF_DIG = 3,
    HALF_MANT_DIG = 11,
    HALF_MAX_10_EXP = 4,
    HALF_MAX_EXP = 16,
    HALF_MIN_10_EXP = -4,
    HALF_MIN_EXP = -13,
    HALF_RADIX = 2
};
constant half HALF_MAX = 0x1.ffcp15h;
constant half HALF_MIN = 0x1p-14h;
constant half HALF_EPSILON = 0x1p-10h;
constant half M_E_H = M_E;
constant half M_LOG2E_H = M_LOG2E;
constant half M_LOG10E_H = M_LOG10E;
constant half M_LN2_H = M_LN2;
constant half M_LN10_H = M_LN10;
constant half M_PI_H = M_PI;
constant half M_PI_2_H = M_PI_2;
constant half M_PI_4_H = M_PI_4;
constant half M_1_PI_H = M_1_PI;
constant half M_2_PI_H = M_2_PI;
constant half M_2_SQRTPI_H = M_2_SQRTPI;
constant half M_SQRT2_H = M_SQRT2;
constant half M_SQRT1_2_H = M_SQRT1_2;
