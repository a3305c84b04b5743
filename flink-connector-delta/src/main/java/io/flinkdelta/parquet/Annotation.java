package io.flinkdelta.parquet;

import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * What a leaf's values mean, from its logical type or, in older files, its converted type.
 *
 * @param digits a decimal's precision, an integer's bits, or a timestamp's fractional digits
 */
record Annotation(Meaning meaning, int digits, int scale) {

    enum Meaning {
        NONE,
        SIGNED,
        UNSIGNED,
        DECIMAL,
        DATE,
        TIMESTAMP,
        /** A number for which Delta has no type of its own: a time of day, an interval or a 16-bit float. */
        FOREIGN
    }

    private Annotation(Meaning meaning, int digits) {
        this(meaning, digits, 0);
    }

    static Annotation of(SchemaElement leaf) {
        Annotation annotation = leaf.isSetLogicalType() ? logical(leaf.getLogicalType()) : null;
        if (annotation == null && leaf.isSetConverted_type()) {
            annotation = converted(leaf);
        }
        return annotation != null ? annotation : new Annotation(Meaning.NONE, leaf.getType() == Type.INT32 ? 32 : 64);
    }

    /**
     * Whether the values can be read as integers, given that they are stored as such. A table may declare a date or a time as
     * its count of units, as Spark and Iceberg's converter do. The digits of a fraction would be another number.
     */
    boolean isInteger() {
        return meaning != Meaning.DECIMAL || scale == 0;
    }

    /** Whether a timestamp is an instant and not a wall time. The older annotations know only instants. */
    static boolean isInstant(SchemaElement leaf) {
        return !leaf.isSetLogicalType()
                || !leaf.getLogicalType().isSetTIMESTAMP()
                || leaf.getLogicalType().getTIMESTAMP().isIsAdjustedToUTC();
    }

    private static @Nullable Annotation logical(LogicalType type) {
        if (type.isSetINTEGER()) {
            Meaning sign = type.getINTEGER().isIsSigned() ? Meaning.SIGNED : Meaning.UNSIGNED;
            return new Annotation(sign, type.getINTEGER().getBitWidth());
        } else if (type.isSetDECIMAL()) {
            return new Annotation(
                    Meaning.DECIMAL,
                    type.getDECIMAL().getPrecision(),
                    type.getDECIMAL().getScale());
        } else if (type.isSetDATE()) {
            return new Annotation(Meaning.DATE, 0);
        } else if (type.isSetTIMESTAMP()) {
            TimeUnit unit = type.getTIMESTAMP().getUnit();
            int digits = unit.isSetMILLIS() ? 3 : unit.isSetMICROS() ? 6 : 9;
            boolean known = digits < 9 || unit.isSetNANOS();
            return new Annotation(known ? Meaning.TIMESTAMP : Meaning.FOREIGN, digits);
        }
        return type.isSetTIME() || type.isSetFLOAT16() ? new Annotation(Meaning.FOREIGN, 0) : null;
    }

    private static @Nullable Annotation converted(SchemaElement leaf) {
        return switch (leaf.getConverted_type()) {
            case INT_8 -> new Annotation(Meaning.SIGNED, 8);
            case INT_16 -> new Annotation(Meaning.SIGNED, 16);
            case UINT_8 -> new Annotation(Meaning.UNSIGNED, 8);
            case UINT_16 -> new Annotation(Meaning.UNSIGNED, 16);
            case UINT_32 -> new Annotation(Meaning.UNSIGNED, 32);
            case UINT_64 -> new Annotation(Meaning.UNSIGNED, 64);
            case DECIMAL -> new Annotation(Meaning.DECIMAL, leaf.getPrecision(), leaf.getScale());
            case DATE -> new Annotation(Meaning.DATE, 0);
            case TIMESTAMP_MILLIS -> new Annotation(Meaning.TIMESTAMP, 3);
            case TIMESTAMP_MICROS -> new Annotation(Meaning.TIMESTAMP, 6);
            case TIME_MILLIS, TIME_MICROS, INTERVAL -> new Annotation(Meaning.FOREIGN, 0);
            default -> null;
        };
    }
}
