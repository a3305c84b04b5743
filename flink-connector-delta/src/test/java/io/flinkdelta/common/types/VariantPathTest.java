package io.flinkdelta.common.types;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VariantPathTest {
    @Test
    void everyWayToWriteAStep() {
        VariantPath path = VariantPath.parse(".user-id[12] [ 'a.b' ][\"say \"\"x\"\"\"].`x``y`['it''s'][''].größe .0");

        assertThat(path.steps())
                .containsExactly(
                        new VariantPath.Key("user-id"),
                        new VariantPath.Index(12),
                        new VariantPath.Key("a.b"),
                        new VariantPath.Key("say \"x\""),
                        new VariantPath.Key("x`y"),
                        new VariantPath.Key("it's"),
                        new VariantPath.Key(""),
                        new VariantPath.Key("größe"),
                        new VariantPath.Key("0"));
        assertThat(VariantPath.parse(path.toString())).isEqualTo(path);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a",
                ".",
                "..a",
                ".a.",
                ". [0]",
                "[",
                "[]",
                "[-1]",
                "[*]",
                ".*",
                "[a]",
                "['a]",
                "[0]a",
                "[9999999999]"
            })
    void anythingElseIsRefused(String text) {
        assertThatThrownBy(() -> VariantPath.parse(text)).isInstanceOf(IllegalArgumentException.class);
    }
}
