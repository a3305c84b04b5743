package io.flinkdelta.variant;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.flinkdelta.model.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.flink.annotation.Internal;
import org.apache.flink.types.variant.BinaryVariant;

/**
 * Encodes a value so that equal values have equal bytes, whichever writer stored them and however it shredded them. The
 * metadata has just the keys in use, in order, and a number has the narrowest type that holds it exactly. Owned by one thread.
 */
@Internal
public final class CanonicalBytes {
    private final Keys keys = new Keys();
    private final Value cursor = new Value(keys);
    private final Value scalar = new Value(keys);
    private final Encoder encoder = new Encoder();

    /** The keys in use, and their new ids. Java's order of strings is that of {@link Keys}. */
    private final NavigableMap<String, Integer> ids = new TreeMap<>();

    public BinaryVariant of(BinaryVariant variant) {
        keys.forget();
        keys.moveTo(variant.getMetadata(), 0, variant.getMetadata().length);
        byte[] bytes = variant.getValue();
        cursor.decode(bytes, 0, bytes.length);
        ids.clear();
        collectKeys(cursor);
        List<byte[]> names = new ArrayList<>();
        for (Map.Entry<String, Integer> key : ids.entrySet()) {
            key.setValue(names.size());
            names.add(key.getKey().getBytes(UTF_8));
        }
        encoder.clear();
        add(cursor);
        encoder.show(scalar);
        byte[] value = Arrays.copyOfRange(scalar.data(), scalar.header(), scalar.end());
        keys.moveToEmpty();
        return new BinaryVariant(value, keys.extendedBy(names));
    }

    private void collectKeys(Value value) {
        if (value.type().isContainer()) {
            for (Entries entries = value.entries(); entries.next(); ) {
                if (value.type() == ValueType.OBJECT) {
                    ids.put(keys.name(entries.keyId()), 0);
                }
                collectKeys(entries.value());
            }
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
        } else {
            encoder.add(value);
        }
    }

    private void addEntries(Value container) {
        boolean isObject = container.type() == ValueType.OBJECT;
        int mark = encoder.begin();
        for (Entries entries = container.entries(); entries.next(); ) {
            encoder.field(isObject ? requireNonNull(ids.get(keys.name(entries.keyId()))) : 0);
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
