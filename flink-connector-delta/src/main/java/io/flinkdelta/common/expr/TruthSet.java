package io.flinkdelta.common.expr;

/** The set of results that a condition can have on some rows, as a bit mask of TRUE, FALSE and UNKNOWN. */
final class TruthSet {
    static final int FALSE = 1;
    static final int UNKNOWN = 2;
    static final int TRUE = 4;
    static final int ANY = FALSE | UNKNOWN | TRUE;

    private TruthSet() {}

    static int of(boolean mayBeTrue, boolean mayBeFalse, boolean mayBeUnknown) {
        return (mayBeTrue ? TRUE : 0) | (mayBeFalse ? FALSE : 0) | (mayBeUnknown ? UNKNOWN : 0);
    }

    static boolean has(int set, int anyOf) {
        return (set & anyOf) != 0;
    }

    static int not(int set) {
        return of(has(set, FALSE), has(set, TRUE), has(set, UNKNOWN));
    }

    static int and(int a, int b) {
        return of(has(a & b, TRUE), has(a | b, FALSE), has(a | b, UNKNOWN) && a != FALSE && b != FALSE);
    }

    static int or(int a, int b) {
        return not(and(not(a), not(b)));
    }
}
