package io.flinkdelta.common.error;

import org.apache.flink.annotation.Internal;

/**
 * A file that is not damaged, but cannot be read: it uses an unsupported part of its format, or its columns do not
 * match the table's. Restoring the file would not help, so this error carries its own remedy.
 */
@Internal
public final class UnsupportedException extends FormatException {
    private static final long serialVersionUID = 1L;

    private final String remedy;

    /** The problem is a phrase in lower case, and the remedy is whole sentences. */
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
    public UnsupportedException locatedIn(String location) {
        UnsupportedException located = new UnsupportedException("in " + location + ", " + getMessage(), remedy);
        located.initCause(this);
        return located;
    }
}
