package io.flinkdelta.format.variant.convert;

import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.format.variant.binary.EntryCursor;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.binary.ValueType;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;

/**
 * Reports the keys of an object that its ROW does not declare. A Variant null is no loss, because a missing key reads
 * the same.
 */
@Internal
public final class UndeclaredKeys {
    private final Set<String> declared;
    private final String path;
    private final MismatchListener listener;

    public UndeclaredKeys(Struct row, String path, MismatchListener listener) {
        declared = row.fields().stream().map(Field::name).collect(Collectors.toSet());
        this.path = path;
        this.listener = listener;
    }

    public boolean contains(String key) {
        return !declared.contains(key);
    }

    public void reportAll(ValueCursor object) {
        for (EntryCursor entries = object.entries(); entries.next(); ) {
            report(object.keys().name(entries.keyId()), entries.value().type());
        }
    }

    public void report(String key, ValueType found) {
        if (found != ValueType.NULL && contains(key)) {
            listener.reportUndeclared(path + new VariantPath.Key(key));
        }
    }
}
