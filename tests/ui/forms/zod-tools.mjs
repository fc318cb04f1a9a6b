// Prints what zod makes of its harder types, in both drafts, as a list of tools.
import { z } from "zod";

const filter = z.lazy(() =>
  z.union([z.object({ field: z.string(), equals: z.union([z.number(), z.string()]) }), z.object({ not: filter })]),
);
const input = z.object({
  id: z.uuid(),
  count: z.int().positive().default(10),
  step: z.discriminatedUnion("action", [
    z.object({ action: z.literal("wait"), seconds: z.number() }),
    z.object({ action: z.literal("open"), url: z.url(), headers: z.record(z.string(), z.string()).optional() }),
  ]),
  paths: z.union([z.string(), z.array(z.string())]).optional(),
  range: z.tuple([z.iso.date(), z.iso.date()]).optional(),
  filter: filter.optional(),
  both: z.intersection(z.object({ left: z.boolean() }), z.object({ right: z.int().nullable() })).optional(),
  size: z.union([z.literal("auto"), z.literal(1), z.literal(2)]).nullish(),
  image: z.base64().optional(),
});

const tools = ["draft-7", "draft-2020-12"].flatMap((target) =>
  ["input", "output"].map((io) => ({ name: `${target}-${io}`, inputSchema: z.toJSONSchema(input, { target, io }) })),
);
console.log(JSON.stringify(tools));
