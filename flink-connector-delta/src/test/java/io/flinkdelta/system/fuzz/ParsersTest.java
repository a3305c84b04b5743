package io.flinkdelta.system.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The fuzzer's checks without the fuzzer: on its seeds, on seeded changes to them, and on what it has found. */
@Timeout(120)
class ParsersTest {
    @TempDir
    Path scratch;

    static Set<String> parsers() {
        return Parsers.ALL.keySet();
    }

    @ParameterizedTest
    @MethodSource("parsers")
    void changedSeedsGiveAResultOrOurOwnError(String name) throws IOException {
        Parser parser = Parsers.ALL.get(name);
        List<byte[]> sound = new ArrayList<>();
        List<byte[]> seeds = parser.seeds();
        for (byte[] seed : seeds) {
            if (Parsers.check(parser, seed, scratch) && seed.length > 0) {
                sound.add(seed);
            }
        }
        assertThat(sound.size()).as("the seeds that are read to the end").isGreaterThan(seeds.size() / 2);

        Random random = new Random(1);
        for (int i = 0; i < 200; i++) {
            byte[] changed = sound.get(random.nextInt(sound.size())).clone();
            changed[random.nextInt(changed.length)] = (byte) random.nextInt();
            Parsers.check(parser, changed, scratch);
        }
    }

    /** Each is in the folder of its parser. */
    static List<Path> findings() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("src/test/findings"))) {
            return files.filter(Files::isRegularFile).sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("findings")
    void soDoesAFinding(Path finding) {
        Parser parser = Parsers.ALL.get(finding.getParent().getFileName().toString());

        assertThatNoException().isThrownBy(() -> Parsers.check(parser, Files.readAllBytes(finding), scratch));
    }
}
