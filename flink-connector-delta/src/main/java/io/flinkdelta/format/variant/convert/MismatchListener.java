package io.flinkdelta.format.variant.convert;

import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.binary.ValueType;
import io.flinkdelta.format.variant.binary.VariantJsonWriter;
import org.apache.flink.annotation.Internal;

/** Is called for each value that does not fit its declared type. Unless the listener throws, the value becomes NULL. */
@Internal
public interface MismatchListener {
    /** The cursor is valid only during the call. */
    void report(String path, ColumnType declared, ValueCursor found);

    /** Is called in a lossless view for a key that its ROW lacks. The ROW keeps its other fields. */
    default void reportUndeclared(String path) {}

    /** Returns a phrase such as: the value "many" at `v.amount`, which does not fit INT. */
    static String describe(String path, ColumnType declared, ValueCursor found) {
        String value = found.type() == ValueType.OBJECT ? "an object" : "an array";
        if (!found.type().isContainer()) {
            VariantJsonWriter json = new VariantJsonWriter();
            json.write(found);
            int shown = 60;
            value = "the value " + json.toString().replaceFirst("(?s)^(.{" + shown + "}).+", "$1...");
        }
        return "%s at `%s`, which does not fit %s".formatted(value, path, declared.toFlink());
    }
}
