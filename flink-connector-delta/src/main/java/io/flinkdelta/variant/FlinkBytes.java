package io.flinkdelta.variant;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.flinkdelta.model.LimitException;
import io.flinkdelta.model.Limits;
import java.util.Arrays;
import org.apache.flink.annotation.Internal;

/**
 * Gives the bytes of a value for Flink's VARIANT, which has the same encoding but fails later, and
 * far from the file, on some of it. So each value is walked. It passes unchanged unless it has a
 * type that Flink lacks, which becomes a string, or keys in an order that Flink would search in vain.
 */
@Internal
public final class FlinkBytes {
    private final Encoder encoder = new Encoder();
    private final Value encoded = new Value(new Keys());

    private byte[] metadata = new byte[0];
    private long metadataIdentity = -1;

    public byte[] value(Value value) {
        Value result = value;
        if (!value.isEncoded() || !suitsFlink(value)) {
            encoder.clear();
            adapt(value);
            encoder.show(encoded);
            result = encoded;
        }
        checkSize("it", result.end() - result.header());
        return Arrays.copyOfRange(result.data(), result.header(), result.end());
    }

    /** Rows with the same metadata share one array. */
    public byte[] metadata(Keys keys) {
        if (keys.identity() != metadataIdentity) {
            checkSize("its metadata", keys.byteSize());
            metadata = keys.toBytes();
            metadataIdentity = keys.identity();
        }
        return metadata;
    }

    private static void checkSize(String subject, int bytes) {
        if (bytes > Limits.VARIANT_BYTES) {
            throw new LimitException("%s has %d bytes, and Flink's VARIANT holds 16 MiB".formatted(subject, bytes));
        }
    }

    private static boolean suitsFlink(Value value) {
        if (!value.type().isContainer()) {
            return value.type().isDecimal() ? Encoder.fittingType(value) == value.type() : !flinkLacks(value.type());
        }
        Entries entries = value.entries();
        boolean suits = entries.isInStoredOrder();
        while (suits && entries.next()) {
            suits = suitsFlink(entries.value());
        }
        return suits;
    }

    private static boolean flinkLacks(ValueType type) {
        return type.id >= ValueType.TIME.id;
    }

    private void adapt(Value value) {
        if (value.type().isContainer()) {
            adaptEntries(value);
        } else if (value.type().isDecimal()) {
            encoder.addDecimal(value);
        } else if (flinkLacks(value.type())) {
            byte[] text = JsonWriter.spell(value).getBytes(US_ASCII);
            encoder.addString(text, 0, text.length);
        } else {
            encoder.add(value);
        }
    }

    private void adaptEntries(Value container) {
        boolean isObject = container.type() == ValueType.OBJECT;
        int mark = encoder.begin();
        for (Entries entries = container.entries(); entries.next(); ) {
            if (isObject) {
                encoder.field(entries.keyId());
            } else {
                encoder.element();
            }
            adapt(entries.value());
        }
        if (isObject) {
            encoder.endObject(mark);
        } else {
            encoder.endArray(mark);
        }
    }
}
