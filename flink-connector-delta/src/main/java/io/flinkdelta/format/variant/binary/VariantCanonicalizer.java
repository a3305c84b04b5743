package io.flinkdelta.format.variant.binary;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.flinkdelta.common.error.LimitException;
import io.flinkdelta.common.error.Limits;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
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
public final class VariantCanonicalizer implements ValueWriter {
    private final MetadataCursor keys = new MetadataCursor();
    private final ValueCursor cursor = new ValueCursor(keys);
    private final ValueCursor scalar = new ValueCursor(keys);
    private final VariantEncoder encoder = new VariantEncoder();
    private final MetadataCompactor usedKeys;

    public VariantCanonicalizer() {
        this(List.of());
    }

    /** Takes the names for {@link #namedField}. */
    public VariantCanonicalizer(List<String> names) {
        usedKeys = new MetadataCompactor(names);
    }

    public BinaryVariant canonicalize(BinaryVariant variant) {
        keys.invalidate();
        keys.moveTo(variant.getMetadata(), 0, variant.getMetadata().length);
        byte[] bytes = variant.getValue();
        cursor.decode(bytes, 0, bytes.length);
        return canonicalize(cursor);
    }

    /** Visits the whole value, so damage is reported here, with its file, and not later inside Flink. */
    public BinaryVariant canonicalize(ValueCursor value) {
        return canonicalize(value.keys(), () -> add(value));
    }

    /**
     * Returns the value that {@code content} writes to this writer. Its keys get provisional ids, which are replaced
     * once all are known. If they take more than a byte, the value is written again instead.
     */
    public BinaryVariant canonicalize(MetadataCursor stored, Runnable content) {
        usedKeys.begin(stored);
        encoder.clear();
        content.run();
        int[] ids = usedKeys.finish();
        if (ids.length <= 1 << Byte.SIZE) {
            encoder.replaceIds(ids);
        } else {
            encoder.clear();
            content.run();
        }
        checkSize("it", encoder.size());
        checkSize("its metadata", usedKeys.metadata().length);
        return new BinaryVariant(encoder.toBytes(), usedKeys.metadata());
    }

    private static void checkSize(String subject, int bytes) {
        if (bytes > Limits.VARIANT_BYTES) {
            throw new LimitException("%s has %d bytes, and Flink's VARIANT holds 16 MiB".formatted(subject, bytes));
        }
    }

    @Override
    public VariantEncoder encoder() {
        return encoder;
    }

    @Override
    public void storedField(int keyId) {
        encoder.field(usedKeys.idOfStored(keyId));
    }

    @Override
    public void namedField(int position) {
        encoder.field(usedKeys.idOfNamed(position));
    }

    @Override
    public void add(ValueCursor value) {
        ValueType type = value.type();
        if (type.isInteger()) {
            encoder.addInteger(value.bits());
        } else if (type == ValueType.STRING) {
            encoder.addString(value.data(), value.start(), value.end() - value.start());
        } else {
            addOther(value);
        }
    }

    private void addOther(ValueCursor value) {
        ValueType type = value.type();
        if (type.isContainer()) {
            addEntries(value);
        } else if (type.isDecimal() && value.isCompact()) {
            addDecimal(value.bits(), value.scale());
        } else if (type.isDecimal()) {
            addDecimal(value.toDecimal().stripTrailingZeros());
        } else if (type.isStringInFlink()) {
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
            encoder.field(isObject ? usedKeys.idOfStored(entries.keyId()) : 0);
            add(entries.value());
        }
        if (isObject) {
            encoder.endObject(mark);
        } else {
            encoder.endArray(mark);
        }
    }

    private void addDecimal(long digits, int storedScale) {
        long unscaled = digits;
        int scale = storedScale;
        for (; scale > 0 && unscaled % 10 == 0; scale--) {
            unscaled /= 10;
        }
        if (scale == 0) {
            encoder.addInteger(unscaled);
        } else {
            scalar.setDecimal(ValueType.DECIMAL4, unscaled >> 63, unscaled, scale);
            encoder.addDecimal(scalar);
        }
    }

    private void addDecimal(BigDecimal stripped) {
        BigDecimal number = stripped.setScale(Math.max(0, stripped.scale()), RoundingMode.UNNECESSARY);
        BigInteger unscaled = number.unscaledValue();
        if (unscaled.bitLength() < Long.SIZE) {
            addDecimal(unscaled.longValue(), number.scale());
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
