package dev.composite.spi.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import org.junit.jupiter.api.Test;

class StreamSourceTest {
  /** It has a location and the defaults. Any other call fails. */
  private final StreamSource stream =
      (StreamSource)
          Proxy.newProxyInstance(
              getClass().getClassLoader(),
              new Class<?>[] {StreamSource.class},
              (self, method, arguments) ->
                  method.getName().equals("location")
                      ? "bus.stock"
                      : InvocationHandler.invokeDefault(self, method, arguments));

  @Test
  void aStreamNeedsNoKeyAndIsNotReadForValidation() {
    assertThat(stream.identifiesRows()).isTrue();
    assertThatNoException().isThrownBy(() -> stream.readFields(null));
  }

  @Test
  void aMessagesPlaceIsAsReleasedVersionsHaveStoredIt() {
    assertThat(StreamEvent.KeyedMessage.place(stream, 3, 7).get())
        .isEqualTo("bus.stock partition 3 offset 7");
  }
}
