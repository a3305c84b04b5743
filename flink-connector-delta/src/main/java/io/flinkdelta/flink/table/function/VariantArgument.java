package io.flinkdelta.flink.table.function;

import io.flinkdelta.format.variant.binary.MetadataCursor;
import io.flinkdelta.format.variant.binary.ValueCursor;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.table.api.TableRuntimeException;
import org.apache.flink.table.types.inference.InputTypeStrategies;
import org.apache.flink.table.types.inference.InputTypeStrategy;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.types.variant.BinaryVariant;
import org.apache.flink.types.variant.Variant;

/** A cursor on the VARIANT that a function was called with. Owned by one thread. */
final class VariantArgument {
    static final InputTypeStrategy ONE_VARIANT = InputTypeStrategies.sequence(
            List.of("value"), List.of(InputTypeStrategies.logical(LogicalTypeRoot.VARIANT)));

    private final MetadataCursor keys = new MetadataCursor();
    private final ValueCursor value = new ValueCursor(keys);
    private byte[] metadata = new byte[0];

    ValueCursor open(Variant variant) {
        BinaryVariant binary = (BinaryVariant) variant;
        // Most rows have the metadata of the row before, and the cursor's users then keep their look-ups.
        if (!Arrays.equals(metadata, binary.getMetadata())) {
            keys.moveTo(binary.getMetadata(), 0, binary.getMetadata().length);
            metadata = binary.getMetadata();
        }
        byte[] bytes = binary.getValue();
        value.decode(bytes, 0, bytes.length);
        return value;
    }

    static TableRuntimeException unreadable(String function, RuntimeException cause) {
        return new TableRuntimeException(function + " cannot read a Variant: " + cause.getMessage() + ".");
    }
}
