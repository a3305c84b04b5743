package io.flinkdelta.common.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FetchWindowTest {
    private final FetchWindow window = new FetchWindow();

    private long width() {
        return IntStream.rangeClosed(1, 1000)
                .filter(files -> window.allows(files, files))
                .count();
    }

    @Test
    void itWidensOnlyWhileTheReaderWaitsAndOnlyUpToALimit() {
        IntStream.range(0, 100).forEach(file -> window.onNextFile(true));
        assertThat(width()).isEqualTo(16);

        IntStream.range(0, 100).forEach(file -> window.onNextFile(file > 0));
        assertThat(width()).isEqualTo(32);

        IntStream.range(0, 100).forEach(file -> window.onNextFile(false));
        assertThat(width()).isEqualTo(FetchWindow.MAX_WIDTH);
    }

    @Test
    void bytesLimitItToOneFileAtLeast() {
        assertThat(window.allows(1, Long.MAX_VALUE)).isTrue();
        assertThat(window.allows(2, 17 << 20)).isFalse();
    }
}
