package io.flinkdelta.common.error;

import org.apache.flink.annotation.Internal;

/**
 * A file that shows no damage, but cannot be read as asked: it uses a part of its format that is not supported, or its
 * columns are not the table's. Another copy of the file would not help, so the error brings its own remedy.
 */
@Internal
public final class UnsupportedException extends FormatException {
    private static final long serialVersionUID = 1L;

    private final String remedy;

    /** Takes a clause in lower case, and sentences on what to do. */
    public UnsupportedException(String problem, String remedy) {
        super(problem);
        this.remedy = remedy;
    }

    /** The file uses something that this connector lacks. */
    public static UnsupportedException feature(String problem) {
        return new UnsupportedException(problem, "Upgrade the connector, or rewrite the file without it.");
    }

    /** The file's columns or values are not those that the table's schema describes. */
    public static UnsupportedException schemaMismatch(String problem) {
        return new UnsupportedException(
                problem,
                "The file does not match the table's schema. Rewrite it in that schema, or leave the column out of the query.");
    }

    public String remedy() {
        return remedy;
    }

    @Override
    public UnsupportedException locatedIn(String place) {
        UnsupportedException located = new UnsupportedException("in " + place + ", " + getMessage(), remedy);
        located.initCause(this);
        return located;
    }
}
