// Makes the README's pictures: `cargo build && npm run pictures`.
import { clickCell, close, make, open } from "./harness.js";

const hitman = await open(make("hitman", "hitman-solve", "maps/8x8-watched.txt", "--strategy", "nearest"), { hash: "#step=14", height: 740 });
await clickCell(hitman.page, [2, 1], [8, 8]);
await hitman.page.screenshot({ path: "docs/hitman.png" });

const tron = await open(make("tron", "tron-asp", "--players", "4", "--seed", "2"), { hash: "#step=70", colorScheme: "dark" });
await tron.page.screenshot({ path: "docs/tron.png" });
await close();
