package io.flinkdelta.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.services.http.Http;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.Map;
import java.util.UUID;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A new container on the Azurite server that {@code servers/run} has started. */
final class AzureContainer {
    static final String PORT_VARIABLE = "TEST_AZURE_PORT";

    /** Microsoft documents this account and key for every emulator. */
    static final String ACCOUNT = "devstoreaccount1";

    private static final String KEY =
            "Eby8vdM02xNOcqFlqUwJPLlmEtlCDXJ1OUzFT50uSRZ6IFsuFq2UVErCz4I6tq/K1SZFPTOtr/KBHBeksoGMGw==";
    private static final String VERSION = "2019-12-12";

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String name = "lake-" + UUID.randomUUID();
    private final String writing = signature("rwc", Duration.ofDays(1));

    AzureContainer() throws Exception {
        send("?restype=container&", new byte[0]);
    }

    static URI endpoint() {
        return URI.create("http://127.0.0.1:" + System.getenv(PORT_VARIABLE) + "/" + ACCOUNT);
    }

    String name() {
        return name;
    }

    String location() {
        return "abfss://" + name + "@" + ACCOUNT + ".dfs.core.windows.net";
    }

    /** Returns a shared access signature for the account. */
    static String signature(String permissions, Duration lifetime) throws GeneralSecurityException {
        String expiry =
                Instant.now().plus(lifetime).truncatedTo(ChronoUnit.SECONDS).toString();
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(Base64.getDecoder().decode(KEY), "HmacSHA256"));
        byte[] signed = mac.doFinal(String.join("\n", ACCOUNT, permissions, "b", "sco", "", expiry, "", "", VERSION, "")
                .getBytes(UTF_8));
        return Http.query(Map.of(
                "sv",
                VERSION,
                "ss",
                "b",
                "srt",
                "sco",
                "sp",
                permissions,
                "se",
                expiry,
                "sig",
                Base64.getEncoder().encodeToString(signed)));
    }

    void put(String key, byte[] bytes) throws IOException, InterruptedException {
        send("/" + Http.escape(key) + "?", bytes);
    }

    private void send(String path, byte[] bytes) throws IOException, InterruptedException {
        HttpResponse<String> response = http.send(
                HttpRequest.newBuilder(URI.create(endpoint() + "/" + name + path + writing))
                        .header("x-ms-blob-type", "BlockBlob")
                        .PUT(HttpRequest.BodyPublishers.ofByteArray(bytes))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isEqualTo(201);
    }
}
