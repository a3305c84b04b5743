package io.flinkdelta.common.types;

import java.io.Serializable;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.apache.flink.annotation.Internal;

/**
 * The rules by which a Variant value is converted to a type.
 *
 * @param zone the zone in which wall-clock times and instants convert to each other
 */
@Internal
public record VariantRules(Kind kind, ZoneId zone) implements Serializable {
    public static final VariantRules VIEW = new VariantRules(Kind.VIEW, ZoneOffset.UTC);
    public static final VariantRules LOSSLESS_VIEW = new VariantRules(Kind.LOSSLESS_VIEW, ZoneOffset.UTC);

    /** State stores these constants by name. */
    public enum Kind {
        /** The conversions of a typed view. */
        VIEW,
        /**
         * The conversions of a typed view that lose nothing: no digit, no key of an object, and no string's spelling.
         */
        LOSSLESS_VIEW,
        /** Spark's casts, as in {@code VARIANT_GET}. A value that cannot be cast is an error. */
        CAST,
        /** Spark's casts, as in {@code TRY_VARIANT_GET}. A value that cannot be cast is NULL. */
        TRY_CAST
    }

    public VariantRules {
        zone = zone.normalized();
    }

    public boolean isCast() {
        return kind == Kind.CAST || kind == Kind.TRY_CAST;
    }

    public boolean isLossless() {
        return kind == Kind.LOSSLESS_VIEW;
    }
}
