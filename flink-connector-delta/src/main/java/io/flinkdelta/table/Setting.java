package io.flinkdelta.table;

import io.flinkdelta.model.Secrets;
import org.apache.flink.table.api.ValidationException;

/** An option's parsed value, with how it was typed, for errors to quote. */
record Setting<T>(String key, String text, T value) {

    ValidationException contradicts(Setting<?> other) {
        return new ValidationException(
                "The options %s and %s contradict each other. Remove one of them.".formatted(this, other));
    }

    <U> Setting<U> withValue(U other) {
        return new Setting<>(key, text, other);
    }

    @Override
    public String toString() {
        return "'" + key + "' = '" + Secrets.hide(text) + "'";
    }
}
