package io.flinkdelta.common.error;

import java.io.Serializable;
import org.apache.flink.annotation.Internal;

/** A token, key or password. It never prints its value, so a record that holds one is safe to log. */
@Internal
public record Secret(String value) implements Serializable {
    private static final String HIDDEN = "******";

    /** Removes the value from text that a server has sent, because servers quote what they reject. */
    public String hideIn(String text) {
        return text.replace(value, HIDDEN);
    }

    @Override
    public String toString() {
        return HIDDEN;
    }
}
