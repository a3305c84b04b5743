package io.flinkdelta.format.parquet.metadata;

import org.apache.flink.annotation.Internal;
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
@Internal
public record TypeAnnotation(Category category, int digits, int scale) {

    public enum Category {
        NONE,
        SIGNED,
        UNSIGNED,
        DECIMAL,
        DATE,
        TIMESTAMP,
        /** A number for which Delta has no type of its own: a time of day, an interval or a 16-bit float. */
        OTHER
    }

    private TypeAnnotation(Category category, int digits) {
        this(category, digits, 0);
    }

    public static TypeAnnotation of(SchemaElement leaf) {
        TypeAnnotation annotation = leaf.isSetLogicalType() ? logical(leaf.getLogicalType()) : null;
        if (annotation == null && leaf.isSetConverted_type()) {
            annotation = converted(leaf);
        }
        return annotation != null
                ? annotation
                : new TypeAnnotation(Category.NONE, leaf.getType() == Type.INT32 ? 32 : 64);
    }

    /**
     * Whether values that are stored as integers can be read as integers. A table may declare a date or a time as its
     * count of units, as Spark and Iceberg's converter do. A decimal with a scale cannot be read so, because its
     * unscaled value is another number.
     */
    public boolean isInteger() {
        return category != Category.DECIMAL || scale == 0;
    }

    /**
     * Whether a timestamp is an instant rather than a wall-clock time. The older converted types always mean instants.
     */
    public static boolean isInstant(SchemaElement leaf) {
        return !leaf.isSetLogicalType()
                || !leaf.getLogicalType().isSetTIMESTAMP()
                || leaf.getLogicalType().getTIMESTAMP().isIsAdjustedToUTC();
    }

    private static @Nullable TypeAnnotation logical(LogicalType type) {
        if (type.isSetINTEGER()) {
            Category sign = type.getINTEGER().isIsSigned() ? Category.SIGNED : Category.UNSIGNED;
            return new TypeAnnotation(sign, type.getINTEGER().getBitWidth());
        } else if (type.isSetDECIMAL()) {
            return new TypeAnnotation(
                    Category.DECIMAL,
                    type.getDECIMAL().getPrecision(),
                    type.getDECIMAL().getScale());
        } else if (type.isSetDATE()) {
            return new TypeAnnotation(Category.DATE, 0);
        } else if (type.isSetTIMESTAMP()) {
            TimeUnit unit = type.getTIMESTAMP().getUnit();
            int digits = unit.isSetMILLIS() ? 3 : unit.isSetMICROS() ? 6 : 9;
            boolean known = digits < 9 || unit.isSetNANOS();
            return new TypeAnnotation(known ? Category.TIMESTAMP : Category.OTHER, digits);
        }
        return type.isSetTIME() || type.isSetFLOAT16() ? new TypeAnnotation(Category.OTHER, 0) : null;
    }

    private static @Nullable TypeAnnotation converted(SchemaElement leaf) {
        return switch (leaf.getConverted_type()) {
            case INT_8 -> new TypeAnnotation(Category.SIGNED, 8);
            case INT_16 -> new TypeAnnotation(Category.SIGNED, 16);
            case UINT_8 -> new TypeAnnotation(Category.UNSIGNED, 8);
            case UINT_16 -> new TypeAnnotation(Category.UNSIGNED, 16);
            case UINT_32 -> new TypeAnnotation(Category.UNSIGNED, 32);
            case UINT_64 -> new TypeAnnotation(Category.UNSIGNED, 64);
            case DECIMAL -> new TypeAnnotation(Category.DECIMAL, leaf.getPrecision(), leaf.getScale());
            case DATE -> new TypeAnnotation(Category.DATE, 0);
            case TIMESTAMP_MILLIS -> new TypeAnnotation(Category.TIMESTAMP, 3);
            case TIMESTAMP_MICROS -> new TypeAnnotation(Category.TIMESTAMP, 6);
            case TIME_MILLIS, TIME_MICROS, INTERVAL -> new TypeAnnotation(Category.OTHER, 0);
            default -> null;
        };
    }
}
