package io.flinkdelta.delta.actions;

import io.flinkdelta.common.error.FormatException;
import org.apache.flink.annotation.Internal;

/** The {@code sidecar} action: a file that holds part of a V2 checkpoint's file actions. */
@Internal
public record Sidecar(String path, long size) implements Action {
    public Sidecar {
        if (path.isEmpty() || size < 0) {
            throw new FormatException("a sidecar action lacks its path or size");
        }
    }
}
