package io.flinkdelta.variant;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.flinkdelta.model.Kind;
import io.flinkdelta.model.LimitException;
import io.flinkdelta.model.Limits;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import org.apache.flink.annotation.Internal;
import org.apache.flink.types.variant.BinaryVariant;

/**
 * Encodes a value for Flink's VARIANT. Flink compares bytes, so equal values get equal bytes, whichever writer stored them and
 * however it shredded them. The metadata has just the keys in use, in the order that Flink searches. A number has the narrowest
 * type that holds it exactly, and a type that Flink lacks becomes a string. Owned by one thread.
 */
@Internal
public final class CanonicalBytes {
    private final Keys keys = new Keys();
    private final Value cursor = new Value(keys);
    private final Value scalar = new Value(keys);
    private final Encoder encoder = new Encoder();

    private final UsedKeys usedKeys = new UsedKeys();

    public BinaryVariant of(BinaryVariant variant) {
        keys.forget();
        keys.moveTo(variant.getMetadata(), 0, variant.getMetadata().length);
        byte[] bytes = variant.getValue();
        cursor.decode(bytes, 0, bytes.length);
        return of(cursor);
    }

    /** It walks the whole value, so damage shows here and not later in Flink, far from the file. */
    public BinaryVariant of(Value value) {
        usedKeys.moveTo(value);
        encoder.clear();
        add(value);
        encoder.show(scalar);
        checkSize("it", scalar.end() - scalar.header());
        checkSize("its metadata", usedKeys.metadata().length);
        return new BinaryVariant(Arrays.copyOfRange(scalar.data(), scalar.header(), scalar.end()), usedKeys.metadata());
    }

    private static void checkSize(String subject, int bytes) {
        if (bytes > Limits.VARIANT_BYTES) {
            throw new LimitException("%s has %d bytes, and Flink's VARIANT holds 16 MiB".formatted(subject, bytes));
        }
    }

    private void add(Value value) {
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
            // Flink has none of the types from this one on.
            byte[] text = JsonWriter.spell(value).getBytes(US_ASCII);
            encoder.addString(text, 0, text.length);
        } else {
            encoder.add(value);
        }
    }

    private void addEntries(Value container) {
        boolean isObject = container.type() == ValueType.OBJECT;
        int mark = encoder.begin();
        for (Entries entries = container.entries(); entries.next(); ) {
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
        ValueType type = Kind.BYTE.holds(number)
                ? ValueType.INT8
                : Kind.SHORT.holds(number)
                        ? ValueType.INT16
                        : Kind.INTEGER.holds(number) ? ValueType.INT32 : ValueType.INT64;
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
