package io.flinkdelta.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.e2e.CountingProxy.Request;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CountingProxyTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    @Test
    void eachRequestIsTakenOnceWhileMoreArrive() throws Exception {
        List<String> paths = IntStream.range(0, 20_000).mapToObj(n -> "/" + n).toList();
        List<Request> taken = new ArrayList<>();

        try (ServerSocket store = new ServerSocket(0, 1, LOOPBACK);
                CountingProxy proxy = new CountingProxy(store.getLocalPort());
                Socket client = new Socket(LOOPBACK, proxy.port());
                Socket forwarded = store.accept()) {
            FutureTask<Long> received =
                    new FutureTask<>(() -> forwarded.getInputStream().transferTo(OutputStream.nullOutputStream()));
            new Thread(received).start();
            for (String path : paths) {
                client.getOutputStream().write(("GET " + path + " HTTP/1.1\r\n\r\n").getBytes(ISO_8859_1));
                taken.addAll(proxy.take());
            }
            client.shutdownOutput();
            received.get();
            taken.addAll(proxy.take());
        }

        assertThat(taken.stream().map(Request::path)).isEqualTo(paths);
    }
}
