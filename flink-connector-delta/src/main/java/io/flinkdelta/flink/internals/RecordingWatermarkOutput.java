package io.flinkdelta.flink.internals;

import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkOutput;

/** Records what a watermark generator emits, and passes nothing on. */
@Internal
public final class RecordingWatermarkOutput implements WatermarkOutput {
    private long highestWatermark = Long.MIN_VALUE;
    private boolean isIdle;

    public long highestWatermark() {
        return highestWatermark;
    }

    boolean isIdle() {
        return isIdle;
    }

    @Override
    public void emitWatermark(Watermark watermark) {
        highestWatermark = Math.max(highestWatermark, watermark.getTimestamp());
    }

    @Override
    public void markIdle() {
        isIdle = true;
    }

    @Override
    public void markActive() {
        isIdle = false;
    }
}
