package io.flinkdelta.format.variant.binary;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.flinkdelta.common.error.LimitException;
import io.flinkdelta.common.error.Limits;
import io.flinkdelta.common.types.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import org.apache.flink.annotation.Internal;
import org.apache.flink.types.variant.BinaryVariant;

/**
 * Encodes a value for Flink's VARIANT type. Flink compares Variants by their bytes, so equal values must get equal
 * bytes, however they were written and shredded.
 *
 * <p>The metadata has only the keys in use, in the order that Flink searches. A number gets the narrowest type that
 * holds it exactly, and a type that Flink lacks becomes a string. Owned by one thread.
 */
@Internal
public final class VariantCanonicalizer {
    private final MetadataCursor keys = new MetadataCursor();
    private final ValueCursor cursor = new ValueCursor(keys);
    private final ValueCursor scalar = new ValueCursor(keys);
    private final VariantEncoder encoder = new VariantEncoder();

    private final MetadataCompactor usedKeys = new MetadataCompactor();

    public BinaryVariant canonicalize(BinaryVariant variant) {
        keys.invalidate();
        keys.moveTo(variant.getMetadata(), 0, variant.getMetadata().length);
        byte[] bytes = variant.getValue();
        cursor.decode(bytes, 0, bytes.length);
        return canonicalize(cursor);
    }

    /** Visits the whole value, so damage is reported here, with its file, and not later inside Flink. */
    public BinaryVariant canonicalize(ValueCursor value) {
        usedKeys.moveTo(value);
        encoder.clear();
        add(value);
        encoder.openCursor(scalar);
        checkSize("it", scalar.end() - scalar.header());
        checkSize("its metadata", usedKeys.metadata().length);
        return new BinaryVariant(Arrays.copyOfRange(scalar.data(), scalar.header(), scalar.end()), usedKeys.metadata());
    }

    private static void checkSize(String subject, int bytes) {
        if (bytes > Limits.VARIANT_BYTES) {
            throw new LimitException("%s has %d bytes, and Flink's VARIANT holds 16 MiB".formatted(subject, bytes));
        }
    }

    private void add(ValueCursor value) {
        ValueType type = value.type();
        if (type.isContainer()) {
            addEntries(value);
        } else if (type.isInteger()) {
            addInteger(value.bits());
        } else if (type.isDecimal()) {
            addDecimal(value.toDecimal().stripTrailingZeros());
        } else if (type == ValueType.STRING) {
            encoder.addString(value.data(), value.start(), value.end() - value.start());
        } else if (type.id >= ValueType.TIME.id) {
            // Flink has none of the types from TIME on.
            byte[] text = VariantJsonWriter.toText(value).getBytes(US_ASCII);
            encoder.addString(text, 0, text.length);
        } else {
            encoder.add(value);
        }
    }

    private void addEntries(ValueCursor container) {
        boolean isObject = container.type() == ValueType.OBJECT;
        int mark = encoder.begin();
        for (EntryCursor entries = container.entries(); entries.next(); ) {
            encoder.field(isObject ? usedKeys.idOf(entries.keyId()) : 0);
            add(entries.value());
        }
        if (isObject) {
            encoder.endObject(mark);
        } else {
            encoder.endArray(mark);
        }
    }

    private void addInteger(long number) {
        ValueType type = TypeKind.BYTE.fits(number)
                ? ValueType.INT8
                : TypeKind.SHORT.fits(number)
                        ? ValueType.INT16
                        : TypeKind.INTEGER.fits(number) ? ValueType.INT32 : ValueType.INT64;
        scalar.set(type, number);
        encoder.add(scalar);
    }

    private void addDecimal(BigDecimal stripped) {
        BigDecimal number = stripped.setScale(Math.max(0, stripped.scale()), RoundingMode.UNNECESSARY);
        BigInteger unscaled = number.unscaledValue();
        if (number.scale() == 0 && unscaled.bitLength() < Long.SIZE) {
            addInteger(unscaled.longValue());
        } else {
            scalar.setDecimal(
                    ValueType.DECIMAL4,
                    unscaled.shiftRight(Long.SIZE).longValue(),
                    unscaled.longValue(),
                    number.scale());
            encoder.addDecimal(scalar);
        }
    }
}
