package io.backhaul.plugins.http;

import io.backhaul.spi.destination.DestinationType;
import io.backhaul.testkit.DestinationContract;
import io.backhaul.testkit.FakeService;
import jakarta.json.JsonObject;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Nested;

class ContractTest {
  @AutoClose private final FakeService service = new FakeService();

  @Nested
  class OneRowARequest extends Contract {
    @Override
    protected String target() {
      return Given.json(
          "{'upsert':{'method':'PUT','path':'/records/{{ key }}'},'delete':{'path':'/records/{{ key }}'}}");
    }
  }

  @Nested
  class Batches extends Contract {
    @Override
    protected String target() {
      return Given.json(
          "{'batch_size':10,'upsert':{'path':'/records'},'delete':{'method':'POST','path':'/records/delete'}}");
    }
  }

  abstract class Contract extends DestinationContract {
    @Override
    protected DestinationType type() {
      return new HttpDestinationType();
    }

    @Override
    protected String settings() {
      return Given.json("{'base_url':'%s','check_path':'/','auth':{'type':'bearer','token':'%s'}}")
          .formatted(service.url(), FakeService.TOKEN);
    }

    @Override
    protected List<JsonObject> records() {
      return service.records();
    }
  }
}
