// Reads a list of {schema, values} and prints, for each, whether Ajv finds each value valid.
import { text } from "node:stream/consumers";
import Ajv from "ajv/dist/2020.js";

const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false, code: { optimize: false } });
const cases = JSON.parse(await text(process.stdin));
console.log(JSON.stringify(cases.map(({ schema, values }) => values.map((value) => ajv.validate(schema, value)))));
